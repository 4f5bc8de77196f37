cmake_minimum_required(VERSION 3.25)
project(LoopReport VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A loop profiler with exact counts")

option(LOOPREPORT_WERROR "Treat compiler warnings as errors" OFF)
option(LOOPREPORT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOOPREPORT_BUILD_KERNELS "Build the example kernels" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Layout.cmake)
include(cmake/Options.cmake)
include(cmake/FindToolchain.cmake)

add_subdirectory(runtime)
add_subdirectory(passes)
add_subdirectory(tools)
if(LOOPREPORT_BUILD_KERNELS OR LOOPREPORT_BUILD_TESTS)
  add_subdirectory(kernels)
endif()
if(LOOPREPORT_BUILD_TESTS)
  add_subdirectory(test)
endif()
