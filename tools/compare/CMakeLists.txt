add_library(LoopReportCompare STATIC
  Causes.cpp Changes.cpp Compare.cpp Functions.cpp IdleLoops.cpp Labels.cpp Likeness.cpp
  Matching.cpp Query.cpp Speedups.cpp Warnings.cpp)
target_link_libraries(LoopReportCompare PUBLIC LoopReportDiagnose)
