//===- Sightings.h - Where the labels are after a pass ----------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_SIGHTINGS_H
#define LOOPREPORT_PASSES_LEDGER_SIGHTINGS_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/PassHabits.h"

#include "llvm/ADT/BitVector.h"

#include <map>
#include <vector>

namespace loopreport {

/// The labels of one old sheet in a changed function: its own, or those that
/// came with one inlined call.
struct Sightings {
  const Sheet *Old = nullptr;
  /// Whether Old is the sheet of the function itself.
  bool Own = false;
  const llvm::DILocation *InlinedAt = nullptr;

  /// For each new node, the old nodes that start in it, in order.
  std::map<NodeId, llvm::SmallVector<NodeId, 2>> Trusted;
  /// The old nodes that are in Trusted.
  llvm::BitVector Seen;
  /// The old nodes with a label somewhere that cannot be trusted.
  llvm::BitVector Strayed;
  /// The old nodes that were Anchored, and were seen in one that still is.
  llvm::BitVector Anchored;
};

/// Looks for labels in the nodes of \p New, just built from \p F. The
/// function's own come first.
std::vector<Sightings> findLabels(Ledger &Books, const llvm::Function &F,
                                  const Sheet &New, const PassHabits &Habits);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_SIGHTINGS_H
