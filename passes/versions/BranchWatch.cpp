//===- BranchWatch.cpp - Iterations whose branch is folded away -----------===//

#include "passes/versions/BranchWatch.h"

#include "passes/versions/Pin.h"

#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace loopreport {
namespace {

CmpInst::Predicate predicateOf(const Value *Condition) {
  const auto *Compare = dyn_cast<CmpInst>(Condition);
  return Compare ? Compare->getPredicate() : CmpInst::BAD_ICMP_PREDICATE;
}

/// More than one label of a node means that some runs now take a copy.
bool wasCopied(const Ledger &Books, Function &F, NodeId Node) {
  return count_if(Books.labelsIn(F), [&](const DbgLabelRecord *Label) {
           return Label->getLabel()->getLine() == Node;
         }) != 1;
}

} // namespace

BranchWatch::BranchWatch(const Sheet &S) {
  for (NodeId Id = Sheet::FirstBlock + 1; Id < S.Nodes.size(); ++Id) {
    const Sheet::Node &Here = S.Nodes[Id];
    if (Here.Happens.empty() || Here.AfterCall || Here.In.size() != 1)
      continue;
    // Blocks that only lead on to it, such as a preheader, do not matter.
    NodeId Side = Id;
    NodeId Before = Here.In.front();
    while (S.Nodes[Before].Out.size() == 1 && S.Nodes[Before].In.size() == 1 &&
           Before > Sheet::FirstBlock && !S.Nodes[Before].Anchored)
      Side = std::exchange(Before, S.Nodes[Before].In.front());
    auto *Branch =
        dyn_cast<BranchInst>(S.Nodes[Before].block()->getTerminator());
    if (Branch && S.Nodes[Before].Out.size() == 2)
      Blocks.push_back({Id, Before, Branch, Branch->getCondition(),
                        predicateOf(Branch->getCondition()),
                        Branch->getSuccessor(0) == S.Nodes[Side].block()});
  }
}

void BranchWatch::pinFolded(Ledger &Books, Function &F, Sheet &S) const {
  for (const Guarded &Each : Blocks) {
    Sheet::Node &Here = S.Nodes[Each.Node];
    NodeId Before = Each.Branching;
    auto *Point = cast_or_null<Instruction>(Each.Branch);
    // A branch that is as it was still has an edge for the events.
    if (const auto *Branch = cast_or_null<BranchInst>(Point);
        Branch && Branch->isConditional() &&
        Branch->getCondition() == Each.Condition)
      continue;
    if (!Point && S.Nodes[Before].block())
      Point = S.Nodes[Before].block()->getTerminator();
    if (Here.block() || !Point || !Each.Condition ||
        wasCopied(Books, F, Before) ||
        !DominatorTree(F).dominates(Each.Condition, Point))
      continue;
    // The pin must not come after a call that the block's merging brought in.
    if (any_of(*Point->getParent(), mayNotComeBack))
      continue;

    // Versions keep their events, which say what code is theirs.
    PinnedEvents Moved;
    for (const auto &[Id, Value] : Events(Here.Happens))
      if (Books[Id].isLoop() &&
          Value == Effect{Value.Iterations, Value.Entries}) {
        Moved.Each.set(Id, Value);
        Here.Happens.set(Id, {});
      }
    bool Inverted = predicateOf(Each.Condition) != Each.Predicate;
    Moved.Times = Each.IfTrue != Inverted ? PinnedEvents::Rule::IfTrue
                                          : PinnedEvents::Rule::IfFalse;
    if (!Moved.Each.empty())
      insertPin(Books, Each.Condition, Point, std::move(Moved));
  }
}

} // namespace loopreport
