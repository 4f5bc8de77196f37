find_package(Threads REQUIRED)

add_library(LoopReportRoofline STATIC Calibration.cpp Measure.cpp Place.cpp x86/Kernels.cpp)
target_link_libraries(LoopReportRoofline PUBLIC LoopReportLaunch LoopReportReport
  PRIVATE Threads::Threads)
