//===- Entries.cpp - Which iterations are the first of an entry -----------===//

#include "passes/ledger/Entries.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

using Pending = Effect::Pending;

class EntryFinder {
public:
  EntryFinder(const Sheet &S, AccountId Id) : S(S), Id(Id) {}

  /// Adds the runs of \p Where that find a start waiting.
  void addWaiting(Sheet::Place Where, EntryPlaces &Found) {
    if (!Where.To) {
      Visited.insert(Where.From);
      for (NodeId From : S.Nodes[Where.From].In) {
        Pending Left = S.edge(From, Where.From)->Happens.get(Id).After;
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
    } else if (S.Nodes[Where.From].Out.size() == 1 &&
               !S.Nodes[*Where.To].AfterCall && !Visited.contains(Where.From)) {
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
    auto Decides = [&](const Events &Here) {
      Pending Left = Here.get(Id).After;
      if (Left != Pending::AsBefore)
        Possible.insert(Left);
      return Left != Pending::AsBefore;
    };
    SetVector<NodeId> Earlier;
    Earlier.insert(Node);
    for (size_t Index = 0; Index < Earlier.size(); ++Index) {
      NodeId Here = Earlier[Index];
      if (!Decides(S.Nodes[Here].Happens))
        for (NodeId From : S.Nodes[Here].In)
          if (!Decides(S.edge(From, Here)->Happens))
            Earlier.insert(From);
    }
    return Possible;
  }

  const Sheet &S;
  AccountId Id;
  SetVector<NodeId> Visited;
};

} // namespace

EntryPlaces findEntries(const Sheet &S, AccountId Id,
                        const EffectsByPlace &Effects) {
  EntryPlaces Found;
  for (const auto &[Where, Value] : Effects) {
    if (Value.Entries != 0)
      Found.Certain[Where] += Value.Entries;
    if (Value.TakesStart)
      EntryFinder(S, Id).addWaiting(Where, Found);
  }
  return Found;
}

void settleEntries(Sheet &S) {
  for (auto &[Id, Effects] : S.effectsByAccount()) {
    EntryPlaces Found = findEntries(S, Id, Effects);
    if (!Found.Uncertain.empty())
      continue;
    for (Effect &Value : make_second_range(Effects))
      Value = {.Iterations = Value.Iterations, .Doubt = Value.Doubt};
    for (auto [Where, Count] : Found.Certain)
      Effects[Where].Entries = Count;
    for (const auto &[Where, Value] : Effects)
      S.at(Where).set(Id, Value);
  }
  S.normalize();
}

} // namespace loopreport
