//===- Routes.cpp - The old paths behind a new edge -----------------------===//

#include "passes/ledger/Routes.h"

using namespace llvm;

namespace loopreport {

std::map<NodeId, Route>
RouteFinder::from(NodeId From, function_ref<bool(NodeId)> Passes,
                  function_ref<bool(NodeId, NodeId)> Follows) {
  std::map<NodeId, Route> Reached;
  // Ordered, so that a node is mostly left after all its predecessors.
  std::set<NodeId> Work;
  auto Leave = [&](NodeId Here, const Route &SoFar) {
    for (const Sheet::Edge &Next : Old.Nodes[Here].Out) {
      if (Follows && !Follows(Here, Next.To))
        continue;
      Route Longer = SoFar;
      Longer.Happens.append(Next.Happens);
      auto [Known, First] = Reached.try_emplace(Next.To, Longer);
      if ((First || merge(Known->second, Longer, Next.To)) && Passes(Next.To))
        Work.insert(Next.To);
    }
  };
  Leave(From, {});
  while (!Work.empty()) {
    NodeId Here = Work.extract(Work.begin()).value();
    Route Through = Reached[Here];
    Through.Happens.append(Old.Nodes[Here].Happens);
    Leave(Here, Through);
  }
  return Reached;
}

/// Returns whether \p Known gained a doubt.
bool RouteFinder::merge(Route &Known, const Route &Other, NodeId At) {
  size_t Before = Known.InDoubt.size();
  Known.InDoubt.insert(Other.InDoubt.begin(), Other.InDoubt.end());
  for (const auto &[Id, Unused] : concat<const Events::Item>(
           std::as_const(Known.Happens), Other.Happens)) {
    Effect A = Known.Happens.get(Id);
    Effect B = Other.Happens.get(Id);
    if (A != B && (!A.countsLike(B) || startMatters(Id, At)))
      Known.InDoubt.insert(Id);
  }
  return Known.InDoubt.size() != Before;
}

bool RouteFinder::startMatters(AccountId Id, NodeId At) {
  auto [Entry, Fresh] = BeforeIteration.try_emplace(Id, Old.Nodes.size());
  BitVector &Matters = Entry->second;
  if (!Fresh)
    return Matters[At];

  SmallVector<NodeId> Work;
  auto Passes = [&](const Events &Here) {
    return Here.get(Id).After == Effect::Pending::AsBefore;
  };
  auto Add = [&](NodeId Node) {
    if (!Matters[Node])
      Work.push_back(Node);
    Matters.set(Node);
  };
  Sheet::forEachPlace(Old, [&](Sheet::Place Where, const Events &Here) {
    if (Here.get(Id).TakesStart &&
        (!Where.To || Passes(Old.Nodes[Where.From].Happens)))
      Add(Where.From);
  });
  while (!Work.empty()) {
    NodeId Node = Work.pop_back_val();
    for (NodeId From : Old.Nodes[Node].In)
      if (Passes(Old.edge(From, Node)->Happens) &&
          Passes(Old.Nodes[From].Happens))
        Add(From);
  }
  return Matters[At];
}

} // namespace loopreport
