find_package(ZLIB REQUIRED)
find_path(LOOPREPORT_PROTOZERO protozero/pbf_builder.hpp REQUIRED)
add_subdirectory(html)

add_library(LoopReportViews STATIC
  BenchMarkdown.cpp BenchText.cpp CalibrationText.cpp ComparisonText.cpp Csv.cpp Fields.cpp
  Folded.cpp Formats.cpp Gcc.cpp Html.cpp Json.cpp Markdown.cpp Metrics.cpp Pprof.cpp Sarif.cpp
  SweepText.cpp
  Text.cpp TuneMarkdown.cpp TuneText.cpp
  json/Bench.cpp json/Comparison.cpp json/Evidence.cpp json/Report.cpp json/Sweep.cpp json/Tune.cpp
  markdown/Writing.cpp
  text/Advice.cpp text/Benchmarks.cpp text/Callers.cpp
  text/Description.cpp text/Differences.cpp text/Events.cpp
  text/Evidence.cpp text/Influences.cpp text/Instructions.cpp text/Layout.cpp text/Listing.cpp
  text/Numbers.cpp text/Stability.cpp text/Tables.cpp text/Totals.cpp text/Trials.cpp
  text/Warnings.cpp text/Workers.cpp)
target_link_libraries(LoopReportViews PUBLIC LoopReportBench LoopReportRoofline LoopReportSweep
  LoopReportTune PRIVATE LoopReportPage ZLIB::ZLIB)
target_include_directories(LoopReportViews SYSTEM PRIVATE ${LOOPREPORT_PROTOZERO})
target_compile_definitions(LoopReportViews PRIVATE LOOPREPORT_VERSION="${PROJECT_VERSION}")
