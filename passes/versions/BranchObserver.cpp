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
    const ShadowCFG::Node &Node = CFG.Nodes[Id];
    if (Node.Effects.empty() || Node.AfterCall || Node.In.size() != 1)
      continue;
    // Blocks that only lead on to it, such as a preheader, do not matter.
    NodeId Side = Id;
    NodeId Before = Node.In.front();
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
  for (const Guarded &Guard : Blocks) {
    ShadowCFG::Node &Node = CFG.Nodes[Guard.Node];
    NodeId Before = Guard.Branching;
    auto *Point = cast_or_null<Instruction>(Guard.Branch);
    // A branch that is as it was still has an edge for the events.
    if (const auto *Branch = cast_or_null<BranchInst>(Point);
        Branch && Branch->isConditional() &&
        Branch->getCondition() == Guard.Condition)
      continue;
    if (!Point && CFG.Nodes[Before].block())
      Point = CFG.Nodes[Before].block()->getTerminator();
    if (Node.block() || !Point || !Guard.Condition ||
        wasCopied(TheLedger, F, Before) ||
        !DominatorTree(F).dominates(Guard.Condition, Point))
      continue;
    // The pin must not come after a call that the block's merging brought in.
    if (any_of(*Point->getParent(), mayNotComeBack))
      continue;

    // Versions keep their events, which say what code is theirs.
    PinnedEvents Moved;
    for (const auto &[Id, Value] : Events(Node.Effects))
      if (TheLedger[Id].isLoop() &&
          Value == Effect{Value.Iterations, Value.Entries}) {
        Moved.Trip.set(Id, Value);
        Node.Effects.set(Id, {});
      }
    bool Inverted = predicateOf(Guard.Condition) != Guard.Predicate;
    Moved.Times = Guard.IfTrue != Inverted ? PinnedEvents::Rule::IfTrue
                                           : PinnedEvents::Rule::IfFalse;
    if (!Moved.Trip.empty())
      insertPin(TheLedger, Guard.Condition, Point, std::move(Moved));
  }
}

} // namespace loopreport
