find_package(GTest REQUIRED)

add_executable(loopreport-unit-tests
  BinaryTest.cpp CausesTest.cpp ChecksTest.cpp CompareTest.cpp CountsTest.cpp DependenceTest.cpp DiagnoseTest.cpp
  ExcerptTest.cpp FactsTest.cpp GateTest.cpp MachineTest.cpp MetricsTest.cpp PaceTest.cpp
  ProcessFileTest.cpp QueryTest.cpp RedactionTest.cpp RoundsTest.cpp Scenario.cpp StatsTest.cpp StringsTest.cpp
  SweepTest.cpp TimeTest.cpp TuneTest.cpp ViewsTest.cpp)
target_link_libraries(loopreport-unit-tests PRIVATE
  LoopReportDiagnose LoopReportPipeline LoopReportViews GTest::gmock GTest::gtest_main)
if(TARGET LoopReportSandbox)
  target_sources(loopreport-unit-tests PRIVATE ExplainTest.cpp)
  target_link_libraries(loopreport-unit-tests PRIVATE LoopReportExplain)
endif()
set_source_files_properties(MetricsTest.cpp PROPERTIES
  COMPILE_DEFINITIONS LOOPREPORT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(loopreport-unit-tests PROPERTIES UNITY_BUILD OFF)
target_precompile_headers(loopreport-unit-tests PRIVATE
  <gmock/gmock.h> <llvm/ADT/STLExtras.h> <llvm/Support/Error.h>)

# The plugin's types share a namespace with the program's, so its tests are a
# program of their own. plugin/ledger/unit.test runs it.
add_executable(loopreport-ledger-tests
  LedgerTest.cpp $<TARGET_OBJECTS:LoopReportPasses${LLVM_VERSION_MAJOR}>)
target_link_libraries(loopreport-ledger-tests PRIVATE
  LoopReportOptions LoopReportLLVMHeaders LLVM GTest::gmock GTest::gtest_main)
