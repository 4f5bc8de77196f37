# The build tree has the layout of the installed one, so `loopreport` finds the
# plugin and the runtime by one relative path in both.
set(LOOPREPORT_BIN_SUBDIR bin)
set(LOOPREPORT_LIB_SUBDIR lib/loopreport)
set(LOOPREPORT_BIN_DIR ${PROJECT_BINARY_DIR}/${LOOPREPORT_BIN_SUBDIR})
set(LOOPREPORT_LIB_DIR ${PROJECT_BINARY_DIR}/${LOOPREPORT_LIB_SUBDIR})

# Puts targets where users' compile and link lines look for them.
function(loopreport_ship_libraries)
  set_target_properties(${ARGN} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${LOOPREPORT_LIB_DIR}
    ARCHIVE_OUTPUT_DIRECTORY ${LOOPREPORT_LIB_DIR})
  install(TARGETS ${ARGN} DESTINATION ${LOOPREPORT_LIB_SUBDIR})
endfunction()
