add_library(LoopReportViews STATIC
  Csv.cpp Fields.cpp Json.cpp Text.cpp
  text/Advice.cpp text/Description.cpp text/Instructions.cpp text/Layout.cpp
  text/Events.cpp text/Listing.cpp
  text/Numbers.cpp text/Tables.cpp text/Workers.cpp)
target_link_libraries(LoopReportViews PUBLIC LoopReportReport LoopReportSupport)
