//===- PathFinder.h - The old paths behind a new edge -----------*- C++ -*-===//
//
// After a pass, control may go straight from one label to another that was not
// its successor. The events in between are those of the path that the old code
// would have taken. If it could have taken several that count differently, the
// tracked loops on which they differ are inexact.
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

  /// The events between \p From and each node that can be reached over edges
  /// that
  /// \p Follows accepts, through nodes that \p Passes accepts.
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
