add_library(LoopReportBinary STATIC
  Binary.cpp Calls.cpp FactsSection.cpp LineTables.cpp Symbols.cpp Tags.cpp
  x86/Branches.cpp)
target_link_libraries(LoopReportBinary PUBLIC LoopReportFacts LoopReportProfile LLVM)
