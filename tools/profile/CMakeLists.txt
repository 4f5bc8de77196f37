add_library(LoopReportProfile STATIC
  Chunks.cpp
  DebugFile.cpp
  Folder.cpp
  Launchers.cpp
  Probes.cpp
  ProcessFile.cpp
  Profile.cpp
  RunRecord.cpp
  Series.cpp
  StoredModule.cpp
  Trace.cpp)
target_link_libraries(LoopReportProfile
  PUBLIC LoopReportFacts LoopReportSupport)
