# Writes the manual page to Output, with what Program says of its commands.
execute_process(COMMAND ${Program} help --roff OUTPUT_VARIABLE Commands
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/loopreport.1.in ${Output} @ONLY)
file(TOUCH ${Output})
