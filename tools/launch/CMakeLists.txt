add_library(LoopReportLaunch STATIC Directory.cpp Launch.cpp Process.cpp)
target_link_libraries(LoopReportLaunch PUBLIC LoopReportProfile)
