//===- PathFinder.cpp - The old paths behind a new edge -------------------===//

#include "passes/ledger/PathFinder.h"

#include <set>

using namespace llvm;

namespace loopreport {

std::map<NodeId, Events>
PathFinder::from(NodeId From, function_ref<bool(NodeId)> Passes,
                 function_ref<bool(NodeId, NodeId)> Follows) {
  std::map<NodeId, Events> Reached;
  // Ordered, so that a node is mostly left after all its predecessors.
  std::set<NodeId> Work;
  auto Leave = [&](NodeId Current, const Events &SoFar) {
    for (const ShadowCFG::Edge &Next : Old.Nodes[Current].Out) {
      if (Follows && !Follows(Current, Next.To))
        continue;
      Events Longer = SoFar;
      Longer.append(Next.Effects);
      auto [Known, First] = Reached.try_emplace(Next.To, Longer);
      if ((First || merge(Known->second, Longer, Next.To)) && Passes(Next.To))
        Work.insert(Next.To);
    }
  };
  Leave(From, {});
  while (!Work.empty()) {
    NodeId Current = Work.extract(Work.begin()).value();
    Events Through = Reached[Current];
    Through.append(Old.Nodes[Current].Effects);
    Leave(Current, Through);
  }
  return Reached;
}

/// Returns whether a loop in \p Known became inexact.
bool PathFinder::merge(Events &Known, const Events &Other, NodeId At) {
  bool Gained = false;
  const Events Before = Known;
  for (const auto &[Id, Unused] : concat<const Events::Item>(Before, Other)) {
    Effect A = Known.get(Id);
    Effect B = Other.get(Id);
    if (!A.Inexact && A != B && (!A.countsLike(B) || startMatters(Id, At))) {
      Known.append(Id, Effect::inexact());
      Gained = true;
    }
  }
  return Gained;
}

bool PathFinder::startMatters(TrackedId Id, NodeId At) {
  auto [Entry, Fresh] = BeforeIteration.try_emplace(Id, Old.Nodes.size());
  BitVector &Matters = Entry->second;
  if (!Fresh)
    return Matters[At];

  SmallVector<NodeId> Work;
  auto Passes = [&](const Events &Effects) {
    return Effects.get(Id).After == Effect::Pending::AsBefore;
  };
  auto Add = [&](NodeId Node) {
    if (!Matters[Node])
      Work.push_back(Node);
    Matters.set(Node);
  };
  ShadowCFG::forEachPlace(
      Old, [&](ShadowCFG::Place Where, const Events &Effects) {
        if (Effects.get(Id).TakesStart &&
            (!Where.To || Passes(Old.Nodes[Where.From].Effects)))
          Add(Where.From);
      });
  while (!Work.empty()) {
    NodeId Node = Work.pop_back_val();
    for (NodeId From : Old.Nodes[Node].In)
      if (Passes(Old.edge(From, Node)->Effects) &&
          Passes(Old.Nodes[From].Effects))
        Add(From);
  }
  return Matters[At];
}

} // namespace loopreport
