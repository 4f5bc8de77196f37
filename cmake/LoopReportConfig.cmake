# What find_package(LoopReport) reads, from lib/cmake/LoopReport:
#
#   LoopReport::instrument    linking it instruments a target
#   LoopReport::loopreport    the program
if(TARGET LoopReport::instrument)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/LoopReportInstrument.cmake")
get_filename_component(_LoopReport_Prefix "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(_LoopReport_Prefix "${_LoopReport_Prefix}/../../../.." ABSOLUTE)

add_library(LoopReport::instrument INTERFACE IMPORTED)
loopreport_add_flags(LoopReport::instrument "${_LoopReport_Prefix}/lib/loopreport")
add_executable(LoopReport::loopreport IMPORTED)
set_property(TARGET LoopReport::loopreport
             PROPERTY IMPORTED_LOCATION "${_LoopReport_Prefix}/bin/loopreport")
unset(_LoopReport_Prefix)
