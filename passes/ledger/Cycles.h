//===- Cycles.h - The ledger's view of IR loops -----------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_CYCLES_H
#define LOOPREPORT_PASSES_LEDGER_CYCLES_H

#include "passes/ledger/Ledger.h"

#include "llvm/Analysis/LoopInfo.h"

#include <set>

namespace loopreport {

/// The events of one trip around \p L, from header to header. A tracked loop is
/// inexact in the result if two such paths count differently, or if a latch's
/// back edge and its other edges do. Exits from other blocks are not examined.
Events oneTrip(const ShadowCFG &CFG, const llvm::Loop &L);

/// The tracked loops that iterate, or are inexact, in \p L.
std::set<TrackedId> trackedLoopsIn(const ShadowCFG &CFG, const llvm::Loop &L);

/// Maps each IR loop to the source loop that it implements: the outermost one
/// that iterates inside it but starts outside.
class LoopOwners {
public:
  LoopOwners(const Ledger &TheLedger, const ShadowCFG &CFG,
             const llvm::LoopInfo &LI);

  std::optional<TrackedId> owner(const llvm::Loop *L) const;

  /// The outermost IR loop owned by \p Id that contains the node \p Where, or
  /// an end of the edge \p Where. Null if there is none.
  llvm::Loop *loopAt(ShadowCFG::Place Where, TrackedId Id) const;

private:
  const ShadowCFG &CFG;
  const llvm::LoopInfo &LI;
  llvm::DenseMap<const llvm::Loop *, TrackedId> Owners;
};

/// Whether \p Where can be reached again without tracked loop \p Id starting
/// anew.
bool repeatsWithinEntry(const ShadowCFG &CFG, ShadowCFG::Place Where,
                        TrackedId Id);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_CYCLES_H
