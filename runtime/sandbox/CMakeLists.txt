# A program with no libc, at an address of its own; see Protocol.h. The copy's
# thread-local storage is the only one, so there can be no stack protector.
add_executable(LoopReportSandbox Memory.cpp Replay.cpp Sandbox.cpp SystemCalls.cpp)
target_link_libraries(LoopReportSandbox PRIVATE LoopReportRuntimeOptions)
target_compile_options(LoopReportSandbox PRIVATE
  -fno-stack-protector -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS)
target_link_options(LoopReportSandbox PRIVATE
  -static -nostdlib -fno-sanitize=all LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/Sandbox.ld)
set_target_properties(LoopReportSandbox PROPERTIES
  OUTPUT_NAME loopreport-sandbox
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Sandbox.ld
  RUNTIME_OUTPUT_DIRECTORY $<1:${LOOPREPORT_LIB_DIR}>)
install(TARGETS LoopReportSandbox DESTINATION ${LOOPREPORT_LIB_SUBDIR})
add_dependencies(LoopReportLibraries LoopReportSandbox)
