add_library(LoopReportLaunch STATIC
  Dataset.cpp Directory.cpp Environment.cpp Launch.cpp Pool.cpp Process.cpp
  Progress.cpp Series.cpp Watchdog.cpp)
target_link_libraries(LoopReportLaunch PUBLIC LoopReportConfig LoopReportProfile)
