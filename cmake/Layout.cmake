# The build tree has the layout of the installed one, so `loopreport` finds the
# plugin and the runtime by one relative path in both.
set(LOOPREPORT_BIN_SUBDIR bin)
set(LOOPREPORT_LIB_SUBDIR lib/loopreport)
set(LOOPREPORT_BIN_DIR ${PROJECT_BINARY_DIR}/${LOOPREPORT_BIN_SUBDIR})
set(LOOPREPORT_LIB_DIR ${PROJECT_BINARY_DIR}/${LOOPREPORT_LIB_SUBDIR})

# Stands for all that compiling and linking a user's program needs.
add_custom_target(LoopReportLibraries)

# Puts targets where users' compile and link lines look for them, or in a FOLDER
# below that. $<1:> keeps a generator from adding the configuration's name.
function(loopreport_ship_libraries)
  cmake_parse_arguments(PARSE_ARGV 0 Ship "" FOLDER "")
  set_target_properties(${Ship_UNPARSED_ARGUMENTS} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY $<1:${LOOPREPORT_LIB_DIR}/${Ship_FOLDER}>
    ARCHIVE_OUTPUT_DIRECTORY $<1:${LOOPREPORT_LIB_DIR}/${Ship_FOLDER}>)
  install(TARGETS ${Ship_UNPARSED_ARGUMENTS} DESTINATION ${LOOPREPORT_LIB_SUBDIR}/${Ship_FOLDER})
  add_dependencies(LoopReportLibraries ${Ship_UNPARSED_ARGUMENTS})
endfunction()
