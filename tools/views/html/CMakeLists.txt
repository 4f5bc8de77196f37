# Puts the page's style, its scripts and their libraries into page.html, and
# that into the program.
set(Places /usr/share/javascript /usr/share/doc)
find_file(LOOPREPORT_CHART_JS chart.js/chart.min.js REQUIRED PATHS ${Places})
find_file(LOOPREPORT_CHART_JS_LICENSE libjs-chart.js/copyright REQUIRED PATHS ${Places})
find_file(LOOPREPORT_HIGHLIGHT_JS highlight.js/highlight.min.js REQUIRED PATHS ${Places})
find_file(LOOPREPORT_HIGHLIGHT_JS_LICENSE libjs-highlight.js/copyright REQUIRED PATHS ${Places})

# Sets Variable to the files' text, one after another.
function(loopreport_read Variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(All)
  foreach(File ${ARGN})
    file(READ ${File} Text)
    string(TOLOWER "${Text}" Lower)
    if(Lower MATCHES "</script|<!--")
      message(FATAL_ERROR "${File} would end the element that holds it")
    endif()
    string(APPEND All "${Text}\n")
  endforeach()
  set(${Variable} "${All}" PARENT_SCOPE)
endfunction()

loopreport_read(Style page.css)
loopreport_read(Licenses ${LOOPREPORT_CHART_JS_LICENSE} ${LOOPREPORT_HIGHLIGHT_JS_LICENSE})
loopreport_read(Libraries ${LOOPREPORT_CHART_JS} ${LOOPREPORT_HIGHLIGHT_JS})
# They share one scope, and main.js starts the page.
loopreport_read(Scripts
  dom.js numbers.js metrics.js model.js table.js charts.js listing.js summary.js
  lists.js icicle.js loop.js threads.js stability.js comparison.js abreast.js
  scaling.js main.js)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
file(READ page.html Page)
foreach(Part Style Licenses Libraries Scripts)
  string(REPLACE "/* ${Part} */" "${${Part}}" Page "${Page}")
endforeach()
set(Whole ${CMAKE_CURRENT_BINARY_DIR}/page.html)
file(WRITE ${Whole}.new "${Page}")
file(COPY_FILE ${Whole}.new ${Whole} ONLY_IF_DIFFERENT)

add_library(LoopReportPage STATIC Page.c)
target_compile_definitions(LoopReportPage PRIVATE LOOPREPORT_PAGE="${Whole}")
set_source_files_properties(Page.c PROPERTIES OBJECT_DEPENDS ${Whole})
