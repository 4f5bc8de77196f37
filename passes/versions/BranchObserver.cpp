//===- BranchObserver.cpp - Iterations whose branch is folded -------------===//

#include "passes/versions/BranchObserver.h"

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
bool wasCopied(const Ledger &TheLedger, Function &F, NodeId Node) {
  return count_if(TheLedger.labelsIn(F), [&](const DbgLabelRecord *Label) {
           return Label->getLabel()->getLine() == Node;
         }) != 1;
}

} // namespace

BranchObserver::BranchObserver(const ShadowCFG &CFG) {
  for (NodeId Id = ShadowCFG::FirstBlock + 1; Id < CFG.Nodes.size(); ++Id) {
    const ShadowCFG::Node &Here = CFG.Nodes[Id];
    if (Here.Effects.empty() || Here.AfterCall || Here.In.size() != 1)
      continue;
    // Blocks that only lead on to it, such as a preheader, do not matter.
    NodeId Side = Id;
    NodeId Before = Here.In.front();
    while (CFG.Nodes[Before].Out.size() == 1 &&
           CFG.Nodes[Before].In.size() == 1 && Before > ShadowCFG::FirstBlock &&
           !CFG.Nodes[Before].Unspeculatable)
      Side = std::exchange(Before, CFG.Nodes[Before].In.front());
    auto *Branch =
        dyn_cast<BranchInst>(CFG.Nodes[Before].block()->getTerminator());
    if (Branch && CFG.Nodes[Before].Out.size() == 2)
      Blocks.push_back({Id, Before, Branch, Branch->getCondition(),
                        predicateOf(Branch->getCondition()),
                        Branch->getSuccessor(0) == CFG.Nodes[Side].block()});
  }
}

void BranchObserver::pinFolded(Ledger &TheLedger, Function &F,
                               ShadowCFG &CFG) const {
  for (const Guarded &Each : Blocks) {
    ShadowCFG::Node &Here = CFG.Nodes[Each.Node];
    NodeId Before = Each.Branching;
    auto *Point = cast_or_null<Instruction>(Each.Branch);
    // A branch that is as it was still has an edge for the events.
    if (const auto *Branch = cast_or_null<BranchInst>(Point);
        Branch && Branch->isConditional() &&
        Branch->getCondition() == Each.Condition)
      continue;
    if (!Point && CFG.Nodes[Before].block())
      Point = CFG.Nodes[Before].block()->getTerminator();
    if (Here.block() || !Point || !Each.Condition ||
        wasCopied(TheLedger, F, Before) ||
        !DominatorTree(F).dominates(Each.Condition, Point))
      continue;
    // The pin must not come after a call that the block's merging brought in.
    if (any_of(*Point->getParent(), mayNotComeBack))
      continue;

    // Versions keep their events, which say what code is theirs.
    PinnedEvents Moved;
    for (const auto &[Id, Value] : Events(Here.Effects))
      if (TheLedger[Id].isLoop() &&
          Value == Effect{Value.Iterations, Value.Entries}) {
        Moved.Trip.set(Id, Value);
        Here.Effects.set(Id, {});
      }
    bool Inverted = predicateOf(Each.Condition) != Each.Predicate;
    Moved.Times = Each.IfTrue != Inverted ? PinnedEvents::Rule::IfTrue
                                          : PinnedEvents::Rule::IfFalse;
    if (!Moved.Trip.empty())
      insertPin(TheLedger, Each.Condition, Point, std::move(Moved));
  }
}

} // namespace loopreport
