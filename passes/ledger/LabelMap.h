//===- LabelMap.h - Where the labels are after a pass -----------*- C++ -*-===//
//
// Step 1 of a transfer (see Transfer.h): finds the labels of the old shadow CFG
// in the code that a pass left. A label that was moved may now run when its old
// node would not have, as when a block is speculated into its predecessor. The
// pass's traits decide whether such a label is trusted.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_LABELMAP_H
#define LOOPREPORT_PASSES_LEDGER_LABELMAP_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/PassTraits.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

#include <vector>

namespace loopreport {

/// The labels of one old shadow CFG in a changed function: its own, or those
/// that came with one inlined call.
struct LabelMap {
  const ShadowCFG *Old = nullptr;
  /// Whether Old is the shadow CFG of the function itself.
  bool Own = false;
  const llvm::DILocation *InlinedAt = nullptr;

  /// For each new node, the old nodes that start in it, in order.
  llvm::MapVector<NodeId, llvm::SmallVector<NodeId, 2>> Trusted;
  /// The old nodes that are in Trusted.
  llvm::BitVector Seen;
  /// The old nodes with a label somewhere that cannot be trusted.
  llvm::BitVector Untrusted;
  /// The old nodes that were Unspeculatable, and whose trusted label is in a
  /// new node that still is. Even a pass that Skips cannot have bypassed them.
  llvm::BitVector Unspeculatable;
};

/// Returns a map for each old shadow CFG with labels in \p New, which was just
/// built from \p F. The map of the function's own labels comes first.
std::vector<LabelMap> findLabels(Ledger &TheLedger, const llvm::Function &F,
                                 const ShadowCFG &New,
                                 const PassTraits &Traits);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_LABELMAP_H
