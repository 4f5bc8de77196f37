//===- PathFinder.h - The old paths behind a new edge -----------*- C++ -*-===//
//
// After a pass, control may go straight from one label to another that was not
// its successor. The events in between are those of the path that the old code
// would have taken. PathFinder composes events along all such paths, as a
// forward data-flow analysis. Where two paths join with different effects on a
// loop, that loop becomes inexact:
//
//     A -> B [L0: iterate] -> D [L1: start] -> E
//     A -> C               -> D
//
// From A to E, L1 starts and L0 is inexact. Paths that differ only in
// whether a start is pending count the same if no iteration can follow before
// the next start.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_PATHFINDER_H
#define LOOPREPORT_PASSES_LEDGER_PATHFINDER_H

#include "passes/ledger/ShadowCFG.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace loopreport {

class PathFinder {
public:
  explicit PathFinder(const ShadowCFG &Old) : Old(Old) {}

  /// The events between \p From and each node that it reaches, without those of
  /// the two nodes themselves. A path may use the edges that \p Follows
  /// accepts, and go through the nodes that \p Passes accepts.
  std::map<NodeId, Events>
  from(NodeId From, llvm::function_ref<bool(NodeId)> Passes,
       llvm::function_ref<bool(NodeId, NodeId)> Follows = nullptr);

private:
  bool merge(Events &Known, const Events &Other, NodeId At);
  bool startMatters(TrackedId Id, NodeId At);

  const ShadowCFG &Old;
  /// For each tracked loop, the nodes from which an iteration may come before a
  /// start.
  std::map<TrackedId, llvm::BitVector> BeforeIteration;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_PATHFINDER_H
