# Linked into the kernels of `loopreport sweep`, by any compiler.
add_library(LoopReportHarness STATIC Data.cpp Events.cpp Harness.cpp
  ../events/Descriptors.cpp)
target_link_libraries(LoopReportHarness PRIVATE LoopReportRuntimeOptions)
set_target_properties(LoopReportHarness PROPERTIES OUTPUT_NAME loopreport_harness)
loopreport_ship_libraries(LoopReportHarness)

foreach(File marta_arrays.h marta_wrapper.h kernel.S)
  configure_file(include/${File} ${LOOPREPORT_LIB_DIR}/sweep/${File} COPYONLY)
  install(FILES include/${File} DESTINATION ${LOOPREPORT_LIB_SUBDIR}/sweep)
endforeach()
