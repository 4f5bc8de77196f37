//===- Routes.h - The old paths behind a new edge ---------------*- C++ -*-===//
//
// After a pass, control may go straight from one label to another that was not
// its successor. The events in between are those of the path that the old code
// would have taken. If it could have taken several that count differently, the
// accounts on which they differ are in doubt.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_ROUTES_H
#define LOOPREPORT_PASSES_LEDGER_ROUTES_H

#include "passes/ledger/Sheet.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace loopreport {

class RouteFinder {
public:
  explicit RouteFinder(const Sheet &Old) : Old(Old) {}

  /// The events between \p From and each node that can be reached over edges
  /// that
  /// \p Follows accepts, through nodes that \p Passes accepts.
  std::map<NodeId, Events>
  from(NodeId From, llvm::function_ref<bool(NodeId)> Passes,
       llvm::function_ref<bool(NodeId, NodeId)> Follows = nullptr);

private:
  bool merge(Events &Known, const Events &Other, NodeId At);
  bool startMatters(AccountId Id, NodeId At);

  const Sheet &Old;
  /// For each account, the nodes from which an iteration may come before a
  /// start.
  std::map<AccountId, llvm::BitVector> BeforeIteration;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_ROUTES_H
