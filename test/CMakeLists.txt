find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(LOOPREPORT_LIT lit.py REQUIRED NO_DEFAULT_PATH
          HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit)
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
