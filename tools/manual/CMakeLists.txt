set(Page ${CMAKE_CURRENT_BINARY_DIR}/loopreport.1)
add_custom_command(OUTPUT ${Page} DEPENDS loopreport loopreport.1.in Assemble.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DProgram=$<TARGET_FILE:loopreport> -DOutput=${Page}
          -DPROJECT_VERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/Assemble.cmake)
add_custom_target(LoopReportManual ALL DEPENDS ${Page})
install(FILES ${Page} DESTINATION share/man/man1)
install(FILES completion.sh DESTINATION share/bash-completion/completions RENAME loopreport)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/kernels DESTINATION share/doc/loopreport)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
              ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/loopreport)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/loopreport RENAME copyright)
