include(CheckSymbolExists)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
check_symbol_exists(_dl_find_object dlfcn.h LOOPREPORT_HAVE_DL_FIND_OBJECT)
if(NOT LOOPREPORT_HAVE_DL_FIND_OBJECT)
  message(FATAL_ERROR "The loopreport runtime needs glibc 2.35 or later.")
endif()

# Its files keep their state under like names.
set(CMAKE_UNITY_BUILD OFF)

# The runtime lives in other people's programs and in a signal handler. It uses
# libc alone, and -fno-builtin keeps its loops from becoming calls of memcpy,
# which sanitizers intercept.
add_library(LoopReportRuntimeOptions INTERFACE)
target_link_libraries(LoopReportRuntimeOptions INTERFACE LoopReportOptions)
target_compile_options(LoopReportRuntimeOptions INTERFACE
  -O2 -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti -fno-builtin
  -fno-threadsafe-statics -fasynchronous-unwind-tables -fno-sanitize=all -fno-lto)

set(Sources
  Attach.cpp
  CoreClock.cpp
  CreateThread.cpp
  Description.cpp
  Runtime.cpp
  Threads.cpp
  RegionOfInterest.cpp
  events/Descriptors.cpp
  events/NativeEvents.cpp
  events/Selection.cpp
  events/ThreadEvents.cpp
  probes/Child.cpp
  probes/Instances.cpp
  probes/Replay.cpp
  probes/Stopwatch.cpp
  sampling/CallTree.cpp
  sampling/FastTimer.cpp
  sampling/KernelSamples.cpp
  sampling/Pause.cpp
  sampling/PerfEvent.cpp
  sampling/SampleSignal.cpp
  sampling/Sampler.cpp
  sampling/SignalFunctions.cpp
  sampling/SubnormalSamples.cpp
  store/Examiner.cpp
  store/Image.cpp
  store/ModuleCopy.cpp
  store/Modules.cpp
  store/Settings.cpp store/SharedCopy.cpp
  store/Storage.cpp
  support/Warning.cpp
  unwind/Expression.cpp
  unwind/FrameRules.cpp
  unwind/Unwinder.cpp)

# Builds it into Folder, with any further arguments as flags.
function(loopreport_runtime Name Folder)
  add_library(${Name}Objects OBJECT ${Sources})
  target_link_libraries(${Name}Objects PUBLIC LoopReportRuntimeOptions)
  target_compile_options(${Name}Objects PUBLIC ${ARGN})

  # Never unloaded, since its signal handler stays; bound at once, since lazy
  # binding would run the loader inside that handler.
  add_library(${Name} SHARED SharedLinkage.cpp)
  target_link_libraries(${Name} PRIVATE ${Name}Objects)
  target_link_options(${Name} PRIVATE ${ARGN}
    -fno-sanitize=all LINKER:--as-needed,--build-id,-z,defs,-z,nodelete,-z,now)

  add_library(${Name}Static STATIC StaticLinkage.cpp StaticPie.cpp)
  target_link_libraries(${Name}Static PRIVATE ${Name}Objects)

  set_target_properties(${Name} ${Name}Static PROPERTIES OUTPUT_NAME loopreport_rt)
  loopreport_ship_libraries(${Name} ${Name}Static FOLDER "${Folder}")
endfunction()
loopreport_runtime(LoopReportRuntime "")

if(LOOPREPORT_CROSS_AARCH64)
  loopreport_runtime(LoopReportRuntimeAArch64 aarch64 --target=aarch64-linux-gnu)
endif()

# `loopreport flags` names a folder that holds nothing else.
configure_file(include/loopreport.h ${LOOPREPORT_LIB_DIR}/include/loopreport.h COPYONLY)
install(FILES include/loopreport.h DESTINATION ${LOOPREPORT_LIB_SUBDIR}/include)
install(FILES include/loopreport.h DESTINATION include)

add_subdirectory(harness)
add_subdirectory(overlay)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_subdirectory(sandbox)
endif()
