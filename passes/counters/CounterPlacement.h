//===- CounterPlacement.h - Formulas over few counters ----------*- C++ -*-===//
//
// Answers "how often does this run?" with a formula, and remembers the counters
// that the answers need. A loop with constant trips needs no counter at all.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_COUNTERPLACEMENT_H
#define LOOPREPORT_PASSES_COUNTERS_COUNTERPLACEMENT_H

#include "passes/counters/SpanningTree.h"
#include "passes/counters/Storage.h"
#include "passes/facts/Facts.h"

#include <set>

namespace loopreport {

/// Adds \p Times x \p Term to \p Sum.
void addScaled(facts::Formula &Sum, const facts::Formula &Term, int64_t Times);

class CounterPlacement {
public:
  /// No instruction may have changed since \p CFG was built, and \p CFG must
  /// stay as it is until install().
  CounterPlacement(const ShadowCFG &CFG, Analyses &A);

  /// These four return nothing if they would need a counter on an edge that
  /// cannot hold code.
  std::optional<facts::Formula> measure(const Weights &Sum);
  std::optional<facts::Formula> iterations(TrackedId Id);
  std::optional<facts::Formula> entries(TrackedId Id);
  /// How often a run reaches a place where loop \p Id is inexact.
  std::optional<facts::Formula> inexactRuns(TrackedId Id);
  bool hasInexactPlaces(TrackedId Id);

  /// The sum of the values that \p Amount has at \p Before.
  facts::Formula total(llvm::Value *Amount, llvm::Instruction *Before);

  /// Changes the function. Returns its counters, or null if it needs none.
  llvm::GlobalVariable *install(const Hazards &Risks);
  uint32_t size() const { return NumCounters; }
  /// See facts::Function::Steps. It is known after install().
  const std::vector<uint32_t> &steps() const { return Steps; }

private:
  /// A tracked loop whose entries depend on the path taken, and are counted
  /// with a flag that each start sets and each iteration clears.
  struct Flag {
    TrackedId Id;
    uint32_t Counter;
    std::set<ShadowCFG::Place> Read;
  };

  facts::Formula chord(ShadowCFG::Place Where);
  llvm::Instruction *codeAt(ShadowCFG::Place Where);
  void installTripCounts();
  void installFlag(const Flag &Flag, llvm::AllocaInst *Slot);

  const ShadowCFG &CFG;
  Analyses &A;
  CountedLoops Counted;
  SpanningTree Tree;
  std::map<ShadowCFG::Place, ShadowCFG::Place> Twins;
  std::map<const llvm::Loop *, std::optional<Weights>> LoopEntries;
  /// Where each tracked loop has events.
  std::map<TrackedId, EffectsByPlace> Effects;

  uint32_t NumCounters = 0;
  std::vector<uint32_t> Steps;
  /// The chords that have an increment.
  std::map<ShadowCFG::Place, uint32_t> Chords;
  /// By the first of a chord's twins.
  std::map<ShadowCFG::Place, uint32_t> CounterOfTwins;
  std::vector<Flag> Flags;
  std::vector<Increment> Increments;
  std::map<ShadowCFG::Place, llvm::Instruction *> Points;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_COUNTERPLACEMENT_H
