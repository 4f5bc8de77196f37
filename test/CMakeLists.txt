find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(LOOPREPORT_LIT NAMES lit.py lit REQUIRED NO_DEFAULT_PATH
          HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})

# Debian allows one version of OpenMP's files at a time, which serves every compiler.
file(GLOB OpenMPFiles /usr/lib/llvm-*/lib/clang/*/include/omp.h /usr/lib/llvm-*/lib/libomp.so)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/openmp)
foreach(File IN LISTS OpenMPFiles)
  cmake_path(GET File FILENAME Name)
  file(CREATE_LINK ${File} ${CMAKE_CURRENT_BINARY_DIR}/openmp/${Name} SYMBOLIC)
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_library(loopback MODULE support/loopback.c)
set_target_properties(loopback PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(fuzz)
add_subdirectory(unit)

# `build/test/run PATH...` runs some of the tests.
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/run.in @ONLY CONTENT [[
#!/bin/sh
exec "@Python3_EXECUTABLE@" "@LOOPREPORT_LIT@" "$@"
]])
configure_file(${CMAKE_CURRENT_BINARY_DIR}/run.in run COPYONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
