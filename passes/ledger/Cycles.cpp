//===- Cycles.cpp - The ledger's view of IR loops -------------------------===//

#include "passes/ledger/Cycles.h"

#include "passes/ledger/Routes.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

bool holds(const Loop &L, const Sheet &S, Sheet::Place Where) {
  return L.contains(S.Nodes[Where.From].block()) &&
         (!Where.To || L.contains(S.Nodes[*Where.To].block()));
}

/// Orders the accounts of one nest from the outside in.
std::pair<size_t, unsigned> depthOf(const Account &Of) {
  unsigned Depth = 0;
  for (const SourceLoop *L = Of.Loop; L; L = L->Parent)
    ++Depth;
  return {Of.InlinedAt.size(), Depth};
}

} // namespace

Events oneTrip(const Sheet &S, const Loop &L) {
  std::optional<NodeId> Header = S.firstNode(L.getHeader());
  if (!Header)
    return {};
  auto Inside = [&](NodeId Id) { return L.contains(S.Nodes[Id].block()); };
  Events Trip = S.Nodes[*Header].Happens;
  Trip.append(RouteFinder(S).from(*Header, [&](NodeId Id) {
    return Id != *Header && Inside(Id);
  })[*Header]);

  for (NodeId Latch : make_filter_range(S.Nodes[*Header].In, Inside)) {
    const Events &Back = S.edge(Latch, *Header)->Happens;
    for (const Sheet::Edge &Other : S.Nodes[Latch].Out)
      for (const auto &[Id, Unused] :
           concat<const Events::Item>(Back, Other.Happens))
        if (Back.get(Id) != Other.Happens.get(Id))
          Trip.append(Id, Effect::doubt());
  }
  return Trip;
}

std::set<AccountId> accountsIn(const Sheet &S, const Loop &L) {
  std::set<AccountId> Found;
  Sheet::forEachPlace(S, [&](Sheet::Place Where, const Events &Here) {
    if (!Here.empty() && holds(L, S, Where))
      for (const auto &[Id, Value] : Here)
        if (Value.Iterations != 0 || Value.Doubt)
          Found.insert(Id);
  });
  return Found;
}

LoopOwners::LoopOwners(const Ledger &Books, const Sheet &S, const LoopInfo &LI)
    : S(S), LI(LI) {
  std::set<std::pair<const Loop *, AccountId>> Iterating;
  std::set<std::pair<const Loop *, AccountId>> Starting;
  Sheet::forEachPlace(S, [&](Sheet::Place Where, const Events &Here) {
    for (const auto &[Id, Value] : Here) {
      if (!Books[Id].isLoop())
        continue;
      for (const Loop *L = LI.getLoopFor(S.Nodes[Where.From].block()); L;
           L = L->getParentLoop())
        if (holds(*L, S, Where) && (Value.starts() || Value.Iterations > 0))
          (Value.starts() ? Starting : Iterating).insert({L, Id});
    }
  });
  for (const auto &Candidate : Iterating) {
    if (Starting.contains(Candidate))
      continue;
    auto [L, Id] = Candidate;
    auto [Known, First] = Owners.try_emplace(L, Id);
    if (!First && depthOf(Books[Id]) < depthOf(Books[Known->second]))
      Known->second = Id;
  }
}

std::optional<AccountId> LoopOwners::owner(const Loop *L) const {
  auto Found = Owners.find(L);
  return Found == Owners.end() ? std::nullopt : std::optional(Found->second);
}

Loop *LoopOwners::loopAt(Sheet::Place Where, AccountId Id) const {
  Loop *Outermost = nullptr;
  for (NodeId End : {Where.From, Where.To.value_or(Where.From)})
    for (Loop *L = LI.getLoopFor(S.Nodes[End].block()); L;
         L = L->getParentLoop())
      if (owner(L) == Id)
        Outermost = L;
  return Outermost;
}

bool repeatsWithinEntry(const Sheet &S, Sheet::Place Where, AccountId Id) {
  SetVector<NodeId> Reached;
  auto Leave = [&](NodeId Here) {
    if (S.Nodes[Here].Happens.get(Id).starts())
      return;
    for (const Sheet::Edge &Next : S.Nodes[Here].Out)
      if (!Next.Happens.get(Id).starts())
        Reached.insert(Next.To);
  };
  if (Where.To)
    Reached.insert(*Where.To);
  else
    Leave(Where.From);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    Leave(Reached[Index]);
  return Reached.contains(Where.From) &&
         !S.Nodes[Where.From].Happens.get(Id).starts();
}

} // namespace loopreport
