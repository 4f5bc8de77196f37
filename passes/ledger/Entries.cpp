//===- Entries.cpp - Which iterations are the first of an entry -----------===//

#include "passes/ledger/Entries.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

using Pending = Effect::Pending;

class EntryFinder {
public:
  EntryFinder(const ShadowCFG &CFG, TrackedId Id) : CFG(CFG), Id(Id) {}

  /// Adds the runs of \p Where that find a start waiting.
  void addWaiting(ShadowCFG::Place Where, EntryPlaces &Found) {
    if (!Where.To) {
      Visited.insert(Where.From);
      for (NodeId From : CFG.Nodes[Where.From].In) {
        Pending Left = CFG.edge(From, Where.From)->Effects.get(Id).After;
        if (Left == Pending::Yes)
          ++Found.Certain[{From, Where.From}];
        else if (Left == Pending::AsBefore)
          addWaiting({From, Where.From}, Found);
      }
      return;
    }
    std::set<Pending> Possible = leftBy(Where.From);
    if (Possible.size() < 2) {
      if (Possible.contains(Pending::Yes))
        ++Found.Certain[Where];
    } else if (CFG.Nodes[Where.From].Out.size() == 1 &&
               !CFG.Nodes[*Where.To].AfterCall &&
               !Visited.contains(Where.From)) {
      // Nothing else can follow the node before, so the question moves there.
      addWaiting({Where.From, {}}, Found);
    } else {
      Found.Uncertain.insert(Where);
    }
  }

private:
  /// Whether a start may be waiting at the end of \p Node, and whether not.
  std::set<Pending> leftBy(NodeId Node) const {
    std::set<Pending> Possible;
    auto Decides = [&](const Events &Effects) {
      Pending Left = Effects.get(Id).After;
      if (Left != Pending::AsBefore)
        Possible.insert(Left);
      return Left != Pending::AsBefore;
    };
    SetVector<NodeId> Earlier;
    Earlier.insert(Node);
    for (size_t Index = 0; Index < Earlier.size(); ++Index) {
      NodeId Current = Earlier[Index];
      if (!Decides(CFG.Nodes[Current].Effects))
        for (NodeId From : CFG.Nodes[Current].In)
          if (!Decides(CFG.edge(From, Current)->Effects))
            Earlier.insert(From);
    }
    return Possible;
  }

  const ShadowCFG &CFG;
  TrackedId Id;
  SetVector<NodeId> Visited;
};

} // namespace

EntryPlaces findEntries(const ShadowCFG &CFG, TrackedId Id,
                        const EffectsByPlace &Effects) {
  EntryPlaces Found;
  for (const auto &[Where, Value] : Effects) {
    if (Value.Entries != 0)
      Found.Certain[Where] += Value.Entries;
    if (Value.TakesStart)
      EntryFinder(CFG, Id).addWaiting(Where, Found);
  }
  return Found;
}

void settleEntries(ShadowCFG &CFG) {
  for (auto &[Id, Effects] : CFG.effectsByLoop()) {
    EntryPlaces Found = findEntries(CFG, Id, Effects);
    if (!Found.Uncertain.empty())
      continue;
    for (Effect &Value : make_second_range(Effects))
      Value = {.Iterations = Value.Iterations, .Inexact = Value.Inexact};
    for (auto [Where, Count] : Found.Certain)
      Effects[Where].Entries = Count;
    for (const auto &[Where, Value] : Effects)
      CFG.at(Where).set(Id, Value);
  }
  CFG.normalize();
}

} // namespace loopreport
