//===- Cycles.cpp - The ledger's view of IR loops -------------------------===//

#include "passes/ledger/Cycles.h"

#include "passes/ledger/PathFinder.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

bool holds(const Loop &L, const ShadowCFG &CFG, ShadowCFG::Place Where) {
  return L.contains(CFG.Nodes[Where.From].block()) &&
         (!Where.To || L.contains(CFG.Nodes[*Where.To].block()));
}

/// Orders the tracked loops of one nest from the outside in.
std::pair<size_t, unsigned> depthOf(const TrackedLoop &Tracked) {
  unsigned Depth = 0;
  for (const SourceLoop *L = Tracked.Loop; L; L = L->Parent)
    ++Depth;
  return {Tracked.InlinedAt.size(), Depth};
}

} // namespace

Events oneTrip(const ShadowCFG &CFG, const Loop &L) {
  std::optional<NodeId> Header = CFG.firstNode(L.getHeader());
  if (!Header)
    return {};
  auto Inside = [&](NodeId Id) { return L.contains(CFG.Nodes[Id].block()); };
  Events Trip = CFG.Nodes[*Header].Effects;
  Trip.append(PathFinder(CFG).from(*Header, [&](NodeId Id) {
    return Id != *Header && Inside(Id);
  })[*Header]);

  for (NodeId Latch : make_filter_range(CFG.Nodes[*Header].In, Inside)) {
    const Events &Back = CFG.edge(Latch, *Header)->Effects;
    for (const ShadowCFG::Edge &Other : CFG.Nodes[Latch].Out)
      for (const auto &[Id, Unused] :
           concat<const Events::Item>(Back, Other.Effects))
        if (Back.get(Id) != Other.Effects.get(Id))
          Trip.append(Id, Effect::inexact());
  }
  return Trip;
}

std::set<TrackedId> trackedLoopsIn(const ShadowCFG &CFG, const Loop &L) {
  std::set<TrackedId> Found;
  auto Add = [&](const Events &Effects) {
    for (const auto &[Id, Value] : Effects)
      if (Value.Iterations != 0 || Value.Inexact)
        Found.insert(Id);
  };
  for (const BasicBlock *Block : L.blocks())
    for (NodeId Id : CFG.nodesOf(Block)) {
      Add(CFG.Nodes[Id].Effects);
      for (const ShadowCFG::Edge &Next : CFG.Nodes[Id].Out)
        if (L.contains(CFG.Nodes[Next.To].block()))
          Add(Next.Effects);
    }
  return Found;
}

LoopOwners::LoopOwners(const Ledger &TheLedger, const ShadowCFG &CFG,
                       const LoopInfo &LI)
    : CFG(CFG), LI(LI) {
  std::set<std::pair<const Loop *, TrackedId>> Iterating;
  std::set<std::pair<const Loop *, TrackedId>> Starting;
  ShadowCFG::forEachPlace(CFG, [&](ShadowCFG::Place Where,
                                   const Events &Effects) {
    for (const auto &[Id, Value] : Effects) {
      if (!TheLedger[Id].isLoop())
        continue;
      for (const Loop *L = LI.getLoopFor(CFG.Nodes[Where.From].block()); L;
           L = L->getParentLoop())
        if (holds(*L, CFG, Where) && (Value.starts() || Value.Iterations > 0))
          (Value.starts() ? Starting : Iterating).insert({L, Id});
    }
  });
  for (const auto &Candidate : Iterating) {
    if (Starting.contains(Candidate))
      continue;
    auto [L, Id] = Candidate;
    auto [Known, First] = Owners.try_emplace(L, Id);
    if (!First && depthOf(TheLedger[Id]) < depthOf(TheLedger[Known->second]))
      Known->second = Id;
  }
}

std::optional<TrackedId> LoopOwners::owner(const Loop *L) const {
  auto Found = Owners.find(L);
  return Found == Owners.end() ? std::nullopt : std::optional(Found->second);
}

Loop *LoopOwners::loopAt(ShadowCFG::Place Where, TrackedId Id) const {
  Loop *Outermost = nullptr;
  for (NodeId End : {Where.From, Where.To.value_or(Where.From)})
    for (Loop *L = LI.getLoopFor(CFG.Nodes[End].block()); L;
         L = L->getParentLoop())
      if (owner(L) == Id)
        Outermost = L;
  return Outermost;
}

bool repeatsWithinEntry(const ShadowCFG &CFG, ShadowCFG::Place Where,
                        TrackedId Id) {
  SetVector<NodeId> Reached;
  auto Leave = [&](NodeId Current) {
    if (CFG.Nodes[Current].Effects.get(Id).starts())
      return;
    for (const ShadowCFG::Edge &Next : CFG.Nodes[Current].Out)
      if (!Next.Effects.get(Id).starts())
        Reached.insert(Next.To);
  };
  if (Where.To)
    Reached.insert(*Where.To);
  else
    Leave(Where.From);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    Leave(Reached[Index]);
  return Reached.contains(Where.From) &&
         !CFG.Nodes[Where.From].Effects.get(Id).starts();
}

} // namespace loopreport
