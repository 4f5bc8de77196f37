add_library(LoopReportPipeline STATIC Merge.cpp Pipeline.cpp Study.cpp)
target_link_libraries(LoopReportPipeline PUBLIC LoopReportCompare LoopReportRoofline)
