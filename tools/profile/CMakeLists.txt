add_library(LoopReportProfile STATIC
  ProcessFile.cpp
  Profile.cpp
  StoredModule.cpp)
target_link_libraries(LoopReportProfile
  PUBLIC LoopReportOptions LoopReportLLVMHeaders LLVM)
