add_library(LoopReportPipeline STATIC KeepSources.cpp Merge.cpp Pipeline.cpp Study.cpp)
target_link_libraries(LoopReportPipeline PUBLIC LoopReportCompare LoopReportRoofline)
