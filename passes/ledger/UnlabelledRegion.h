//===- UnlabelledRegion.h - The new code between labels ---------*- C++ -*-===//
//
// From one label, control goes through unlabelled code to one of several
// others. Each way has its events, which are placed as early as they are
// certain.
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
  /// The gap after the last label of \p Map in node \p Start of \p New. For
  /// inlined code it stops at the labels of \p Host.
  UnlabelledRegion(ShadowCFG &New, NodeId Start, const LabelMap &Map,
                   const LabelMap *Host);

  /// The old nodes whose labels can come next.
  std::set<NodeId> targets() const;

  /// Whether it holds a call that lost its label, so that it is unknown which
  /// events come before that call.
  bool holdsUnlabelledCall(const ShadowCFG &Old) const;

  /// Its nodes that control never leaves, and that no label leads into.
  llvm::SmallVector<NodeId> unlabelledDeadEnds(const ShadowCFG &Old) const;

  /// Hands \p Put each effect with where it goes. A target that \p Paths leaves
  /// out is taken to be unreachable.
  void place(const EventsByNode &Paths, bool HasDeadPaths,
             llvm::function_ref<void(Events &, TrackedId, const Effect &)> Put);

private:
  /// At most two effects: enough to know that it is too early to place either.
  using Choices = llvm::SmallVector<Effect, 2>;

  llvm::DenseMap<NodeId, Choices> choicesAhead(const EventsByNode &Paths,
                                               TrackedId Id) const;
  std::map<NodeId, NodeId> onlyTargets(const EventsByNode &Paths) const;

  ShadowCFG &New;
  NodeId Start;
  /// The old node of the label that opens the gap.
  NodeId From;
  llvm::SetVector<NodeId> Inside;
  /// The new nodes that end it, each with the old node that starts there.
  std::map<NodeId, NodeId> Ends;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_UNLABELLEDREGION_H
