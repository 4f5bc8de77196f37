add_library(LoopReportDiagnose STATIC
  Advice.cpp RuleContext.cpp Computation.cpp ControlFlow.cpp DataAccess.cpp Diagnose.cpp
  Dialect.cpp Excerpt.cpp Fixes.cpp MathCalls.cpp Obstacles.cpp Reordering.cpp
  FlagsInEffect.cpp IndexWraps.cpp InvariantCalls.cpp LibraryCalls.cpp ReloadedBound.cpp
  Roadblocks.cpp Timing.cpp Tokens.cpp Vectors.cpp
  AccessNames.cpp Reuse.cpp SourceAccesses.cpp StreamMatcher.cpp
  Allocation.cpp ArrayTemporary.cpp Hotspots.cpp IntegerDivide.cpp PageFaults.cpp
  Bodies.cpp Subnormals.cpp
  ArrayTable.cpp Causes.cpp CoreStalls.cpp Gains.cpp MemoryStalls.cpp
  dependence/Calls.cpp dependence/Expressions.cpp dependence/Interchange.cpp
  dependence/Invariance.cpp
  dependence/Legality.cpp dependence/Loops.cpp dependence/Macros.cpp dependence/ParseC.cpp
  dependence/ParseFortran.cpp dependence/Polynomial.cpp dependence/Program.cpp
  dependence/Reductions.cpp dependence/SourceFile.cpp dependence/Statements.cpp
  dependence/Subscripts.cpp dependence/Values.cpp)
target_link_libraries(LoopReportDiagnose PUBLIC LoopReportReport LoopReportSupport)
