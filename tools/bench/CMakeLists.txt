add_library(LoopReportBench STATIC
  Assessment.cpp Baselines.cpp Drift.cpp LockedFolder.cpp Loops.cpp Measure.cpp Metrics.cpp
  Profiles.cpp Redacted.cpp Run.cpp Sampling.cpp Suite.cpp Units.cpp)
target_link_libraries(LoopReportBench PUBLIC LoopReportLaunch LoopReportPipeline)
