add_library(LoopReportTune STATIC
  Journal.cpp Outputs.cpp Patch.cpp Plan.cpp Race.cpp OutputVerifier.cpp Runner.cpp Search.cpp
  Standings.cpp Trial.cpp VariantBuilder.cpp)
target_link_libraries(LoopReportTune PUBLIC LoopReportDiagnose LoopReportLaunch)
