add_library(LoopReportMachine STATIC
  Architecture.cpp Body.cpp Callees.cpp Chains.cpp Changes.cpp ControlFlow.cpp Costs.cpp
  Function.cpp Graph.cpp Isa.cpp JumpTables.cpp Mix.cpp Model.cpp InductionAnalysis.cpp Nest.cpp
  Region.cpp Roles.cpp PathAnalysis.cpp DependenceGraph.cpp Slices.cpp Streams.cpp Symbols.cpp
  Overlaps.cpp Trace.cpp
  aarch64/Architecture.cpp aarch64/Decoder.cpp aarch64/Formulas.cpp aarch64/Meanings.cpp
  aarch64/Operands.cpp
  x86/Architecture.cpp x86/Cpus.cpp x86/Decoder.cpp x86/Formulas.cpp
  x86/Mnemonics.cpp x86/Shapes.cpp x86/StandIns.cpp)
target_link_libraries(LoopReportMachine PUBLIC LoopReportFacts LoopReportSupport)
