//===- SideEffectFreeLoop.h - Loops that a pass cuts short ------*- C++ -*-===//
//
// The optimizer need not run a loop that has no effect: one whose result is
// unused or has a closed form, or that became a memset or strlen. It deletes
// the loop, or makes it leave in its first iteration. Neither shows in the
// labels.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_SIDEEFFECTFREELOOP_H
#define LOOPREPORT_PASSES_LEDGER_SIDEEFFECTFREELOOP_H

#include "passes/ledger/LibraryCalls.h"

#include "llvm/Analysis/LoopInfo.h"

#include <set>

namespace loopreport {

/// A loop without side effects, as it was before such a pass.
class SideEffectFreeLoop {
public:
  /// Fails if \p L has side effects, and so is safe. \p Latest is the last call
  /// that was made of some loop's stores.
  static std::optional<SideEffectFreeLoop>
  note(const ShadowCFG &CFG, const llvm::Loop &L,
       const std::optional<Idiom> &Latest);

  /// If the pass cut the loop short, records the trips that it no longer makes
  /// on \p CFG, the shadow CFG from before the pass, or else marks them
  /// inexact.
  void recordSkippedTrips(Ledger &TheLedger, ShadowCFG &CFG) const;

  /// Marks the loop inexact if it went over the bits of a checksum, and now
  /// goes over its bytes.
  void markInexactIfCrcTable(Ledger &TheLedger, ShadowCFG &CFG) const;

private:
  bool wasCutShort(const ShadowCFG &CFG) const;

  NodeId Header = 0;
  std::set<NodeId> Body;
  /// The branches out of the loop whose conditions varied.
  llvm::SmallVector<llvm::WeakVH, 2> Exits;
  std::set<TrackedId> TrackedLoops;
  /// Absent unless the loop is innermost and leaves only at its end, one way.
  std::optional<Events> Trip;
  std::optional<int64_t> Trips;
  std::optional<Idiom> Replacement;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_SIDEEFFECTFREELOOP_H
