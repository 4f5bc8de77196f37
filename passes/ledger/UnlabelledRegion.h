//===- UnlabelledRegion.h - The new code between labels ---------*- C++ -*-===//
//
// Step 3 of a transfer (see Transfer.h). From one trusted label, control goes
// through nodes without labels to one of several other labels, the targets. The
// path to each target has its own events. They are placed on the first edge
// after which all reachable targets have the same events:
//
//     A -> x -> B     If the path to B iterates and the paths to C and D do
//          x -> y     not, the iteration goes on the edge x -> B. If all three
//     y -> C, D       iterate, it goes on A.
//
// If control can also enter x from elsewhere, those runs would be counted too,
// so the loop is marked inexact at x.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_UNLABELLEDREGION_H
#define LOOPREPORT_PASSES_LEDGER_UNLABELLEDREGION_H

#include "passes/ledger/LabelMap.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace loopreport {

using EventsByNode = std::map<NodeId, Events>;

class UnlabelledRegion {
public:
  /// The region after the last label of \p Map in node \p Start of \p New. For
  /// inlined code, \p Host has the caller's labels, and the region stops at
  /// those too. Otherwise \p Host is null.
  UnlabelledRegion(ShadowCFG &New, NodeId Start, const LabelMap &Map,
                   const LabelMap *Host);

  /// The old nodes whose labels can come next.
  std::set<NodeId> targets() const;

  /// Whether it holds a call that lost its label, so that it is unknown which
  /// events come before that call.
  bool holdsUnlabelledCall(const ShadowCFG &Old) const;

  /// Its nodes that control never leaves, and that no label leads into.
  llvm::SmallVector<NodeId> unlabelledDeadEnds(const ShadowCFG &Old) const;

  /// Calls \p Put with each effect and the events of the place that it goes on.
  /// A target that \p Paths leaves out is taken to be unreachable.
  /// \p HasDeadPaths is the pass's PassTraits::AddsDeadPaths.
  void place(const EventsByNode &Paths, bool HasDeadPaths,
             llvm::function_ref<void(Events &, TrackedId, const Effect &)> Put);

private:
  /// The effects that may lie ahead of a node. Two are enough to show that it
  /// is too early to place either.
  using Choices = llvm::SmallVector<Effect, 2>;

  llvm::DenseMap<NodeId, Choices> choicesAhead(const EventsByNode &Paths,
                                               TrackedId Id) const;
  std::map<NodeId, NodeId> onlyTargets(const EventsByNode &Paths) const;

  ShadowCFG &New;
  NodeId Start;
  /// The old node of the label that the region starts at.
  NodeId From;
  llvm::SetVector<NodeId> Inside;
  /// The new nodes that end it, each with the old node that starts there.
  std::map<NodeId, NodeId> Ends;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_UNLABELLEDREGION_H
