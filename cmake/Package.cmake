# How other builds take loopreport: as a subproject, through find_package or
# pkg-config, and from a .deb.
include(${CMAKE_CURRENT_LIST_DIR}/LoopReportInstrument.cmake)
add_library(LoopReportInstrument INTERFACE)
add_library(LoopReport::instrument ALIAS LoopReportInstrument)
add_dependencies(LoopReportInstrument LoopReportLibraries)
loopreport_add_flags(LoopReportInstrument ${LOOPREPORT_LIB_DIR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(LoopReportConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/LoopReportConfig.cmake cmake/LoopReportInstrument.cmake
              ${PROJECT_BINARY_DIR}/LoopReportConfigVersion.cmake
        DESTINATION lib/cmake/LoopReport)
configure_file(cmake/loopreport.pc.in loopreport.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/loopreport.pc DESTINATION lib/pkgconfig)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
list(TRANSFORM LOOPREPORT_PLUGIN_MAJORS PREPEND clang- OUTPUT_VARIABLE Compilers)
list(JOIN Compilers " | " Compilers)
# dpkg-shlibdeps may find libLLVM by a link of llvm-dev's, and then names no package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${Compilers}, libllvm${LLVM_VERSION_MAJOR}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-${LLVM_VERSION_MAJOR}, patch, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, flang-22, libpapi7.0, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(LOOPREPORT_CROSS_AARCH64)
  # It must find that runtime's libraries too. These copies belong to no package, so
  # ours does not come to depend on libc6:arm64.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/aarch64-libc)
  file(GLOB Libc /usr/aarch64-linux-gnu/lib/libc.so.* /usr/aarch64-linux-gnu/lib/ld-linux-*)
  file(COPY ${Libc} DESTINATION ${CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS})
endif()
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
One build and one run give every source loop's time, its exact iterations,
FLOPs and bytes, what holds it back, and what to change.")
set(CPACK_PACKAGE_NAME loopreport)
set(CPACK_PACKAGE_CONTACT "The loopreport developers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES bin/loopreport)
include(CPack)
