add_library(LoopReportDiagnose STATIC
  Case.cpp Computation.cpp ControlFlow.cpp DataAccess.cpp Diagnose.cpp
  Dialect.cpp Excerpt.cpp Obstacles.cpp Roadblocks.cpp Timing.cpp Tokens.cpp
  Vectors.cpp)
target_link_libraries(LoopReportDiagnose PUBLIC LoopReportReport LoopReportSupport)
