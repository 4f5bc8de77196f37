# `loopreport` reads what the plugin writes.
set(SharedSources facts/Facts.cpp facts/Identity.cpp facts/Names.cpp facts/Requests.cpp)
add_library(LoopReportFacts STATIC ${SharedSources} facts/Decode.cpp)
find_package(simdjson REQUIRED)
target_link_libraries(LoopReportFacts
  PUBLIC LoopReportOptions LoopReportLLVMHeaders PRIVATE simdjson::simdjson)

set(Sources
  Backlog.cpp
  Instrument.cpp
  Plugin.cpp
  Tracker.cpp
  analysis/AArch64.cpp
  analysis/Addresses.cpp
  analysis/Assembly.cpp
  analysis/Paths.cpp
  analysis/Strides.cpp
  analysis/Work.cpp
  analysis/X86.cpp
  analysis/X86Assembly.cpp
  counters/CounterPlacement.cpp
  counters/Hazards.cpp
  counters/Lookup.cpp
  counters/Sinking.cpp
  counters/SpanningTree.cpp
  counters/Storage.cpp
  counters/Trips.cpp
  counters/Twins.cpp
  describe/Counts.cpp
  describe/Describe.cpp
  describe/Embed.cpp
  describe/MathFlags.cpp describe/Naming.cpp
  describe/PartSummary.cpp
  describe/Reasons.cpp
  ledger/Cycles.cpp
  ledger/Entries.cpp
  ledger/Events.cpp
  ledger/LabelMap.cpp
  ledger/Ledger.cpp
  ledger/LibraryCalls.cpp
  ledger/PassTraits.cpp
  ledger/PathFinder.cpp
  ledger/Printer.cpp
  ledger/ShadowCFG.cpp
  ledger/SideEffectFreeLoop.cpp
  ledger/Transfer.cpp
  ledger/UnlabelledRegion.cpp
  ledger/Verifier.cpp
  lto/Handover.cpp
  lto/MetadataRecord.cpp
  lto/MetadataSerializer.cpp
  requests/Hints.cpp
  requests/Instances.cpp
  requests/Opaque.cpp
  requests/Replay.cpp
  requests/ReplayLegality.cpp
  requests/Sites.cpp
  requests/Variants.cpp
  source/FortranShape.cpp
  source/Inventory.cpp
  source/LineTables.cpp
  source/LoopParts.cpp
  source/LoopShape.cpp
  source/OpenMPShape.cpp
  versions/BranchObserver.cpp
  versions/Partition.cpp
  versions/Pin.cpp
  versions/RemarkListener.cpp
  versions/VectorLoop.cpp
  versions/VersionDiscovery.cpp
  versions/VectorizerObserver.cpp)

foreach(Major IN LISTS LOOPREPORT_PLUGIN_MAJORS)
  set(Name LoopReportPasses${Major})
  add_library(${Name} MODULE ${Sources} ${SharedSources})
  target_link_libraries(${Name} PRIVATE LoopReportOptions LoopReportLLVM${Major})
  target_compile_definitions(${Name} PRIVATE LOOPREPORT_VERSION="${PROJECT_VERSION}")
  # An assertion, ours or in LLVM's headers, would abort the user's compiler.
  target_compile_options(${Name} PRIVATE $<IF:$<BOOL:${LOOPREPORT_ASSERTIONS}>,-UNDEBUG,-DNDEBUG>)
  set_target_properties(${Name} PROPERTIES
    PREFIX "" OUTPUT_NAME llvm-${Major} VISIBILITY_INLINES_HIDDEN ON)
  target_precompile_headers(${Name} PRIVATE
    <llvm/Analysis/LoopInfo.h>
    <llvm/Analysis/ScalarEvolutionExpressions.h>
    <llvm/Analysis/TargetLibraryInfo.h>
    <llvm/IR/DebugInfoMetadata.h>
    <llvm/IR/Dominators.h>
    <llvm/IR/IRBuilder.h>
    <llvm/IR/IntrinsicInst.h>
    <llvm/IR/Module.h>)
  loopreport_ship_libraries(${Name} FOLDER plugins)
endforeach()

# Clang parses its options before it loads a pass plugin, so a plugin can have
# none: each choice is a file of its own.
function(loopreport_loader Name Counters)
  add_library(${Name} MODULE Loader.cpp)
  target_link_libraries(${Name} PRIVATE LoopReportOptions ${CMAKE_DL_LIBS})
  target_compile_definitions(${Name} PRIVATE
    LOOPREPORT_COUNTERS=${Counters} LOOPREPORT_PLUGINS=${LOOPREPORT_PLUGIN_LIST})
  set_target_properties(${Name} PROPERTIES PREFIX "")
  loopreport_ship_libraries(${Name})
endfunction()
loopreport_loader(LoopReport true)
loopreport_loader(LoopReportNoCounters false)
