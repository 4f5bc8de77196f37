cmake_minimum_required(VERSION 3.25)
project(LoopReport VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A loop profiler with exact counts")

option(LOOPREPORT_WERROR "Treat compiler warnings as errors" OFF)
option(LOOPREPORT_ASSERTIONS "Build the plugin with assertions, which abort the compiler" OFF)
option(LOOPREPORT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOOPREPORT_BUILD_KERNELS "Build the example kernels" ${PROJECT_IS_TOP_LEVEL})
option(LOOPREPORT_CROSS_AARCH64 "Also build the runtime for AArch64, with Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Layout.cmake)
include(cmake/Options.cmake)
include(cmake/FindToolchain.cmake)

add_subdirectory(runtime)
add_subdirectory(passes)
add_subdirectory(tools)
include(cmake/Package.cmake)
if(LOOPREPORT_BUILD_KERNELS OR LOOPREPORT_BUILD_TESTS)
  add_subdirectory(kernels)
endif()
if(LOOPREPORT_BUILD_TESTS)
  add_subdirectory(test)
endif()
