add_library(LoopReportProfile STATIC
  DebugFile.cpp
  ProcessFile.cpp
  Profile.cpp
  StoredModule.cpp)
target_link_libraries(LoopReportProfile
  PUBLIC LoopReportOptions LoopReportLLVMHeaders LLVM)
