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

# Writes Name.html. The Scripts share one scope, and the last starts the page.
function(loopreport_page Name)
  cmake_parse_arguments(PARSE_ARGV 1 Its "" "" "LIBRARIES;SCRIPTS")
  loopreport_read(Style page.css)
  list(TRANSFORM Its_LIBRARIES REPLACE ".+" "LOOPREPORT_\\0")
  foreach(Library ${Its_LIBRARIES})
    list(APPEND LibraryFiles ${${Library}})
    list(APPEND LicenseFiles ${${Library}_LICENSE})
  endforeach()
  loopreport_read(Licenses ${LicenseFiles})
  loopreport_read(Libraries ${LibraryFiles})
  loopreport_read(Scripts dom.js address.js numbers.js table.js charts.js theme.js ${Its_SCRIPTS})
  file(READ page.html Page)
  foreach(Part Style Licenses Libraries Scripts)
    string(REPLACE "/* ${Part} */" "${${Part}}" Page "${Page}")
  endforeach()
  set(Whole ${CMAKE_CURRENT_BINARY_DIR}/${Name}.html)
  file(WRITE ${Whole}.new "${Page}")
  file(COPY_FILE ${Whole}.new ${Whole} ONLY_IF_DIFFERENT)
  set_property(SOURCE Page.c APPEND PROPERTY OBJECT_DEPENDS ${Whole})
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
loopreport_page(report LIBRARIES CHART_JS HIGHLIGHT_JS
  SCRIPTS model.js metrics.js shares.js listing.js summary.js lists.js flame.js loop.js function.js
          threads.js roofline.js stability.js comparison.js abreast.js align.js changes.js
          scaling.js main.js)
loopreport_page(sweep LIBRARIES CHART_JS SCRIPTS plain.js plots.js sweep.js)
loopreport_page(bench LIBRARIES CHART_JS SCRIPTS plain.js history.js bench.js)
loopreport_page(tune LIBRARIES CHART_JS SCRIPTS plain.js tune.js)

add_library(LoopReportPage STATIC Page.c)
target_compile_definitions(LoopReportPage PRIVATE LOOPREPORT_PAGES="${CMAKE_CURRENT_BINARY_DIR}")
