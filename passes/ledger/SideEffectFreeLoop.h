//===- SideEffectFreeLoop.h - Loops that a pass cuts short ------*- C++ -*-===//
//
// The optimizer need not run a loop that has no side effect: one whose result
// is unused or has a closed form, or that became a memset or strlen. It deletes
// the loop, or makes it leave in its first iteration. The labels show neither,
// so the loop is examined before and after each pass that does this.
//
// The old shadow CFG is then edited to match, before it is transferred. A loop
// of 100 trips keeps one, and gets the other 99 on the edge into it. If the
// trip count is not constant, a library call may give it (LibraryCalls.h), and
// otherwise the loop is inexact.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_SIDEEFFECTFREELOOP_H
#define LOOPREPORT_PASSES_LEDGER_SIDEEFFECTFREELOOP_H

#include "passes/ledger/LibraryCalls.h"

#include "llvm/Analysis/LoopInfo.h"

#include <set>

namespace loopreport {

/// No pass can cut short a loop that has side effects.
bool hasSideEffects(const llvm::Loop &L);

/// A loop without side effects, as it was before such a pass.
class SideEffectFreeLoop {
public:
  /// \p L has no side effects. Returns nothing if it cannot run. \p Latest is
  /// the library call that most recently replaced a loop's stores.
  static std::optional<SideEffectFreeLoop>
  note(const ShadowCFG &CFG, const llvm::Loop &L,
       const std::optional<Idiom> &Latest);

  /// If the pass cut the loop short, records the trips that it no longer makes
  /// on \p CFG, the shadow CFG from before the pass, or else marks them
  /// inexact.
  void recordSkippedTrips(Ledger &TheLedger, ShadowCFG &CFG) const;

  /// Marks the loop inexact if it computed a CRC bit by bit, and the pass made
  /// it look up whole bytes in a table.
  void markInexactIfCrcTable(Ledger &TheLedger, ShadowCFG &CFG) const;

private:
  bool wasCutShort(const ShadowCFG &CFG) const;

  NodeId Header = 0;
  std::set<NodeId> Body;
  /// The branches out of the loop whose conditions varied.
  llvm::SmallVector<llvm::WeakVH, 2> Exits;
  std::set<TrackedId> TrackedLoops;
  /// The events of one trip. Absent unless the loop is innermost and has one
  /// exit, from its latch.
  std::optional<Events> Trip;
  /// The trip count, if it is known to be constant.
  std::optional<int64_t> Trips;
  /// The library call that replaced this loop's stores, if any.
  std::optional<Idiom> Replacement;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_SIDEEFFECTFREELOOP_H
