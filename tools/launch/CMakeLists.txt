add_library(LoopReportLaunch STATIC
  Cleaning.cpp Dataset.cpp Directory.cpp Environment.cpp Launch.cpp Pool.cpp Process.cpp
  Progress.cpp Series.cpp Watchdog.cpp)
target_link_libraries(LoopReportLaunch PUBLIC LoopReportConfig LoopReportProfile)
# LLVM's names for ELF are macros in <elf.h>, which other files here include.
set_source_files_properties(Launch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
