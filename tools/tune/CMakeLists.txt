add_library(LoopReportTune STATIC
  Edits.cpp Experiment.cpp Journal.cpp LoopTimes.cpp OutputVerifier.cpp Outputs.cpp Overlay.cpp
  Patch.cpp Plan.cpp Ranking.cpp Rewrites.cpp Search.cpp Trial.cpp UserPatch.cpp VariantBuilder.cpp)
target_link_libraries(LoopReportTune PUBLIC LoopReportCompare LoopReportLaunch LoopReportPipeline)
