//===- Entries.cpp - Which iterations are the first of an entry -----------===//

#include "passes/counters/Entries.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

using Pending = Effect::Pending;

class EntryFinder {
public:
  EntryFinder(const Sheet &S, AccountId Id) : S(S), Id(Id) {}

  /// Adds the runs of \p Where that find a start waiting. Fails if those cannot
  /// be told from the others.
  bool addWaiting(Sheet::Place Where, Weights &Sum) {
    if (!Where.To)
      return Visited.insert(Where.From) &&
             all_of(S.Nodes[Where.From].In, [&](NodeId From) {
               Sheet::Place In{From, Where.From};
               Pending Left = S.edge(From, Where.From)->Happens.get(Id).After;
               if (Left == Pending::Yes)
                 ++Sum[In];
               return Left != Pending::AsBefore || addWaiting(In, Sum);
             });
    std::set<Pending> Possible = leftBy(Where.From);
    if (Possible.size() < 2) {
      if (Possible.contains(Pending::Yes))
        ++Sum[Where];
      return true;
    }
    // Where nothing else can follow, the question moves to the node before.
    const Sheet::Node &From = S.Nodes[Where.From];
    return From.Out.size() == 1 && !S.Nodes[*Where.To].AfterCall &&
           addWaiting({Where.From, {}}, Sum);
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
                        const std::map<Sheet::Place, Effect> &Effects) {
  EntryPlaces Found;
  for (const auto &[Where, Value] : Effects) {
    Found.Certain[Where] += Value.Entries;
    if (!Value.TakesStart)
      continue;
    Weights Waiting;
    if (!EntryFinder(S, Id).addWaiting(Where, Waiting))
      Found.Uncertain.insert(Where);
    else
      for (auto [Place, Count] : Waiting)
        Found.Certain[Place] += Count;
  }
  return Found;
}

} // namespace loopreport
