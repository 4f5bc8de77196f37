//===- Twins.cpp - Places that can share a counter ------------------------===//

#include "passes/counters/Twins.h"

#include "passes/counters/SpanningTree.h"
#include "passes/source/Position.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace loopreport {
namespace {

/// Guards come in pairs. The two outcomes of a test are N and N ^ 1.
using Guard = unsigned;

class Guards {
public:
  Guards(const ShadowCFG &CFG, Analyses &A)
      : CFG(CFG), A(A), OfNode(CFG.Nodes.size()) {
    for (NodeId Id = 0; Id < CFG.Nodes.size(); ++Id)
      OfNode[Id] = Id <= ShadowCFG::FirstBlock || CFG.Nodes[Id].AfterCall ||
                           CFG.closesCycle(Id)
                       ? fresh()
                       : entering(Id);
  }

  Guard of(ShadowCFG::Place Where) {
    return Where.To ? ofEdge(Where.From, *Where.To) : OfNode[Where.From];
  }

  /// The guard of the edges into node \p Id from earlier ones, together.
  Guard entering(NodeId Id) {
    SmallVector<Guard> Open;
    auto Add = [&](Guard Whole) {
      auto Sum = PartsOf.find(Whole);
      for (Guard Part :
           Sum == PartsOf.end() ? ArrayRef(Whole) : ArrayRef(Sum->second)) {
        Open.push_back(Part);
        std::ranges::push_heap(Open);
      }
    };
    auto TakeLatest = [&] {
      std::ranges::pop_heap(Open);
      return Open.pop_back_val();
    };
    for (NodeId From : CFG.Nodes[Id].In)
      if (From < Id)
        Add(ofEdge(From, Id));
    // A test is later than its own guard, so the latest outcomes join first.
    SmallVector<Guard> Parts;
    while (!Open.empty()) {
      Guard Latest = TakeLatest();
      if (!Open.empty() && Open.front() == (Latest ^ 1))
        Add(BeforeTest[TakeLatest() / 2]);
      else
        Parts.push_back(Latest);
    }
    return Parts.size() == 1 ? Parts.front() : sumOf(Parts);
  }

private:
  /// A guard with no partner.
  Guard fresh() { return addPair(0); }

  /// The guard of a place that runs whenever one of \p Parts does.
  Guard sumOf(const SmallVector<Guard> &Parts) {
    constexpr size_t MostParts = 8;
    if (Parts.size() > MostParts)
      return fresh();
    auto [Known, New] = Sums.try_emplace(Parts);
    if (New)
      PartsOf[Known->second = fresh()] = Parts;
    return Known->second;
  }

  Guard addPair(Guard Before) {
    BeforeTest.push_back(Before);
    return 2 * (BeforeTest.size() - 1);
  }

  /// The guard after \p Before if \p Condition holds. Nothing merges the equal
  /// comparisons that the unroller makes.
  Guard ifTrue(Guard Before, Value *Condition) {
    Test Key{Before, CmpInst::BAD_ICMP_PREDICATE, Condition, nullptr};
    if (auto *Compare = dyn_cast<ICmpInst>(Condition))
      Key = {Before, Compare->getPredicate(),
             A.SE.getSCEV(Compare->getOperand(0)),
             A.SE.getSCEV(Compare->getOperand(1))};
    auto [Known, New] = Tests.try_emplace(Key);
    if (New)
      Known->second = addPair(Before);
    return Known->second;
  }

  Guard ofEdge(NodeId From, NodeId To) {
    const BasicBlock *Source = CFG.Nodes[From].block();
    const BasicBlock *Target = CFG.Nodes[To].block();
    const auto *Branch = Source && Target && !CFG.Nodes[To].AfterCall
                             ? dyn_cast<BranchInst>(Source->getTerminator())
                             : nullptr;
    const Loop *L = A.LI.getLoopFor(Source);
    if (!Branch || !L)
      return fresh();
    if (Source->getUniqueSuccessor())
      return OfNode[From];
    if (!L->contains(Target))
      return L->getParentLoop() && L->getParentLoop()->contains(Target) &&
                     L->getExitingBlock() && runsToAnExit(*L)
                 ? entering(*CFG.firstNode(L->getHeader()))
                 : fresh();
    return ifTrue(OfNode[From], Branch->getCondition()) ^
           (Branch->getSuccessor(0) == Target ? 0 : 1);
  }

  using Test = std::tuple<Guard, unsigned, const void *, const void *>;

  const ShadowCFG &CFG;
  Analyses &A;
  std::vector<Guard> OfNode;
  /// For each pair of guards.
  std::vector<Guard> BeforeTest;
  DenseMap<Test, Guard> Tests;
  std::map<SmallVector<Guard>, Guard> Sums;
  DenseMap<Guard, SmallVector<Guard>> PartsOf;
};

} // namespace

std::map<ShadowCFG::Place, ShadowCFG::Place>
findTwins(const ShadowCFG &CFG, Analyses &A, const CountedLoops &Counted) {
  Guards Known(CFG, A);
  std::map<std::tuple<Guard, const SCEV *, Position>, ShadowCFG::Place> Firsts;
  std::map<ShadowCFG::Place, ShadowCFG::Place> Twins;
  ShadowCFG::forEachPlace(CFG, [&](ShadowCFG::Place Where, const Events &) {
    const BasicBlock *Block = CFG.Nodes[Where.From].block();
    if (!A.LI.getLoopFor(Block) || !canHoldCode(CFG, Where))
      return;
    Position Source = positionOf(Block->getTerminator()->getDebugLoc());
    if (Source.Line == 0)
      return;
    auto Loop = Counted.find(Where);
    const SCEV *Trips = Loop == Counted.end()
                            ? nullptr
                            : A.SE.getBackedgeTakenCount(Loop->second);
    if (isa_and_nonnull<SCEVCouldNotCompute>(Trips))
      return;
    Guard When = Trips ? Known.entering(*Where.To) : Known.of(Where);
    if (auto [First, New] = Firsts.try_emplace({When, Trips, Source}, Where);
        !New)
      Twins[Where] = First->second;
  });
  return Twins;
}

} // namespace loopreport
