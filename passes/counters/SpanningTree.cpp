//===- SpanningTree.cpp - The arcs that need a counter --------------------===//

#include "passes/counters/SpanningTree.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/Instructions.h"

#include <numeric>

using namespace llvm;

namespace loopreport {
namespace {

constexpr unsigned Root = 0;

bool isCritical(const BasicBlock *From, const BasicBlock *To) {
  return !From->getUniqueSuccessor() && !To->getUniquePredecessor();
}

} // namespace

bool canHoldCode(const ShadowCFG &CFG, ShadowCFG::Place Where) {
  const BasicBlock *From = CFG.Nodes[Where.From].block();
  if (!Where.To)
    return From != nullptr;
  const BasicBlock *To = CFG.Nodes[*Where.To].block();
  if (!From || !To)
    return false;
  return CFG.Nodes[*Where.To].AfterCall || To->getUniquePredecessor() ||
         (!To->isEHPad() &&
          !isa<IndirectBrInst, CallBrInst>(From->getTerminator()));
}

unsigned SpanningTree::end(NodeId Id) {
  return Id < ShadowCFG::FirstBlock ? Root : (2 * Id) + 1;
}

unsigned SpanningTree::start(NodeId Id) const {
  if (Id <= ShadowCFG::FirstBlock)
    return Root;
  return CFG.Nodes[Id].AfterCall ? end(Id - 1) : 2 * Id;
}

void SpanningTree::listArcs(Analyses &A, const CountedLoops &Known) {
  const Function &F = *A.DT.getRoot()->getParent();
  BranchProbabilityInfo Probabilities(F, A.LI, &A.TLI, &A.DT);
  BlockFrequencyInfo Frequencies(F, Probabilities, A.LI);
  auto Add = [&](Arc Arc) {
    if (Arc.Where)
      ArcAt[*Arc.Where] = Arcs.size();
    Arcs.push_back(Arc);
  };

  for (NodeId Id = ShadowCFG::FirstBlock; Id < CFG.Nodes.size(); ++Id) {
    const ShadowCFG::Node &Node = CFG.Nodes[Id];
    const BasicBlock *Block = Node.block();
    const Loop *L = A.LI.getLoopFor(Block);
    // A counter in a node is a little cheaper than one on an equally hot edge,
    // which may need a block of its own.
    uint64_t Cost = Frequencies.getBlockFreq(Block).getFrequency() / 4;
    Add({start(Id), end(Id), ShadowCFG::Place{Id, {}}, true,
         A.LI.getLoopDepth(Block), Cost - (Cost / 16)});
    if (Node.AfterCall)
      ArcAt[{Id - 1, Id}] = Arcs.size() - 1;
    else if (L && L->isOutermost() && L->getHeader() == Block) {
      // Trips that are added before the loop all count, wherever the run ends.
      // So the arc then leaves from the latch.
      std::optional<NodeId> Latch = CFG.lastNode(L->getLoopLatch());
      Add({Latch && Known.contains({*Latch, Id}) ? end(*Latch) : start(Id),
           Root, std::nullopt});
    }
    if (Node.Out.empty() || Node.Out.front().To == ShadowCFG::Exit ||
        mayNotComeBack(*std::prev(CFG.instructions(Id).end())))
      Add({end(Id), Root, std::nullopt});

    for (const ShadowCFG::Edge &Next : Node.Out) {
      const BasicBlock *To = CFG.Nodes[Next.To].block();
      if (!To || CFG.Nodes[Next.To].AfterCall)
        continue;
      const Loop *Both = L;
      while (Both && !Both->contains(To))
        Both = Both->getParentLoop();
      ShadowCFG::Place Where{Id, Next.To};
      Add({end(Id), start(Next.To), Where, canHoldCode(CFG, Where),
           Both ? Both->getLoopDepth() : 0,
           Probabilities.getEdgeProbability(Block, To).scale(Cost) *
               (isCritical(Block, To) ? 2 : 1)});
    }
  }
}

SpanningTree::SpanningTree(const ShadowCFG &CFG, Analyses &A,
                           const CountedLoops &Known)
    : CFG(CFG) {
  listArcs(A, Known);
  // Inner loops first, so that the cycle of each of their chords stays inside.
  std::vector<unsigned> Order(Arcs.size());
  std::iota(Order.begin(), Order.end(), 0);
  auto Rank = [&](unsigned Index) {
    const Arc &Arc = Arcs[Index];
    return std::tuple(!Arc.Where, !Arc.Countable, Arc.Depth, Arc.Cost, Index);
  };
  sort(Order, [&](unsigned X, unsigned Y) { return Rank(X) > Rank(Y); });

  unsigned Vertices = 2 * CFG.Nodes.size();
  IntEqClasses Joined(Vertices);
  std::vector<SmallVector<unsigned, 2>> Touching(Vertices);
  for (unsigned Index : Order) {
    const Arc &Arc = Arcs[Index];
    if (Joined.findLeader(Arc.From) == Joined.findLeader(Arc.To) ||
        (Arc.Where && Known.contains(*Arc.Where))) {
      Chords.push_back(Index);
      continue;
    }
    Joined.join(Arc.From, Arc.To);
    Touching[Arc.From].push_back(Index);
    Touching[Arc.To].push_back(Index);
  }

  auto Grow = [&](unsigned Vertex, std::optional<unsigned> Up) {
    for (unsigned Index : Touching[Vertex])
      if (Index != Up)
        Tree.emplace_back(Arcs[Index].From + Arcs[Index].To - Vertex, Index);
  };
  Grow(Root, std::nullopt);
  for (size_t Index = 0; Index < Tree.size(); ++Index)
    Grow(Tree[Index].first, Tree[Index].second);
}

std::optional<Weights> SpanningTree::overChords(const Weights &Sum) const {
  if (all_of(make_second_range(Sum), std::logical_not()))
    return Weights();
  std::vector<int64_t> Weight(Arcs.size());
  for (auto [Where, Times] : Sum) {
    auto Found = ArcAt.find(Where);
    assert(Found != ArcAt.end() && "a count is asked of a place without code");
    if (Found == ArcAt.end())
      return std::nullopt;
    Weight[Found->second] += Times;
  }

  // The weight of the tree's path from the root to each vertex. A chord's
  // coefficient is the weight of the cycle that it closes.
  std::vector<int64_t> Potential(2 * CFG.Nodes.size());
  for (auto [Vertex, Index] : Tree) {
    const Arc &Up = Arcs[Index];
    Potential[Vertex] = Vertex == Up.To ? Potential[Up.From] + Weight[Index]
                                        : Potential[Up.To] - Weight[Index];
  }
  Weights Result;
  for (unsigned Index : Chords) {
    const Arc &Chord = Arcs[Index];
    int64_t Cycle = Potential[Chord.From] + Weight[Index] - Potential[Chord.To];
    if (Cycle == 0)
      continue;
    if (!Chord.Countable)
      return std::nullopt;
    Result[*Chord.Where] = Cycle;
  }
  return Result;
}

} // namespace loopreport
