add_subdirectory(facts)

add_library(LoopReportPasses OBJECT
  Instrument.cpp
  Tracker.cpp
  analysis/Addresses.cpp
  analysis/Paths.cpp
  analysis/Strides.cpp
  analysis/Work.cpp
  analysis/X86.cpp
  counters/FlowTree.cpp
  counters/Meter.cpp
  counters/Sinking.cpp
  counters/Storage.cpp
  counters/Trips.cpp
  describe/Counts.cpp
  describe/Describe.cpp
  describe/Embed.cpp
  describe/Naming.cpp
  describe/Reasons.cpp
  describe/Survey.cpp
  ledger/Cycles.cpp
  ledger/Entries.cpp
  ledger/Events.cpp
  ledger/Gap.cpp
  ledger/IdleLoop.cpp
  ledger/Ledger.cpp
  ledger/LibraryCalls.cpp
  ledger/PassHabits.cpp
  ledger/Routes.cpp
  ledger/Sheet.cpp
  ledger/Sightings.cpp
  ledger/Transfer.cpp
  lto/Courier.cpp
  lto/Handover.cpp
  lto/Parcel.cpp
  requests/Anatomy.cpp
  requests/Hints.cpp
  requests/Instances.cpp
  requests/Opaque.cpp
  requests/Replay.cpp
  requests/Sites.cpp
  requests/Variants.cpp
  source/Inventory.cpp
  source/LineTables.cpp
  source/LoopShape.cpp
  versions/BranchWatch.cpp
  versions/Census.cpp
  versions/Partition.cpp
  versions/Pin.cpp
  versions/RemarkTap.cpp
  versions/VectorizerWatch.cpp)
target_link_libraries(LoopReportPasses PUBLIC LoopReportFacts)
set_target_properties(LoopReportPasses PROPERTIES
  POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_precompile_headers(LoopReportPasses PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolutionExpressions.h>
  <llvm/Analysis/TargetLibraryInfo.h>
  <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>)

# Clang parses its options before it loads a pass plugin, so a plugin can have
# none: each choice is a file of its own.
function(loopreport_plugin Name Counters)
  add_library(${Name} MODULE Plugin.cpp)
  target_link_libraries(${Name} PRIVATE LoopReportPasses)
  target_compile_definitions(${Name} PRIVATE
    LOOPREPORT_COUNTERS=${Counters} LOOPREPORT_VERSION="${PROJECT_VERSION}")
  set_target_properties(${Name} PROPERTIES PREFIX "" VISIBILITY_INLINES_HIDDEN ON)
  loopreport_ship_libraries(${Name})
endfunction()
loopreport_plugin(LoopReport true)
loopreport_plugin(LoopReportNoCounters false)
