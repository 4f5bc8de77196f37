find_package(Threads REQUIRED)

set(Host x86)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(Host aarch64)
endif()
add_library(LoopReportRoofline STATIC Calibration.cpp Measure.cpp Place.cpp ${Host}/Kernels.cpp)
target_link_libraries(LoopReportRoofline PUBLIC LoopReportLaunch LoopReportReport
  PRIVATE Threads::Threads)
