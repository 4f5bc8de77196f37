add_library(LoopReportBench STATIC
  Assessment.cpp Baselines.cpp Drift.cpp Loops.cpp Measure.cpp Metrics.cpp
  Profiles.cpp Run.cpp Sampling.cpp Suite.cpp)
target_link_libraries(LoopReportBench PUBLIC LoopReportCompare LoopReportLaunch)
