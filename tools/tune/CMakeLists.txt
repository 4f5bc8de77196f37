add_library(LoopReportTune STATIC
  Journal.cpp Outputs.cpp Patch.cpp Plan.cpp Experiment.cpp OutputVerifier.cpp Search.cpp
  Ranking.cpp Trial.cpp VariantBuilder.cpp)
target_link_libraries(LoopReportTune PUBLIC LoopReportLaunch LoopReportPipeline)
