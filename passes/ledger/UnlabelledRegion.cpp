//===- UnlabelledRegion.cpp - The new code between labels -----------------===//

#include "passes/ledger/UnlabelledRegion.h"

using namespace llvm;

namespace loopreport {

UnlabelledRegion::UnlabelledRegion(ShadowCFG &New, NodeId Start,
                                   const LabelMap &Map, const LabelMap *Host)
    : New(New), Start(Start), From(Map.Trusted.find(Start)->second.back()) {
  assert(Host != &Map && "code is not inlined into itself");
  auto Leave = [&](NodeId Current) {
    for (const ShadowCFG::Edge &Next : New.Nodes[Current].Out) {
      if (auto Marks = Map.Trusted.find(Next.To); Marks != Map.Trusted.end())
        Ends[Next.To] = Marks->second.front();
      else if (!Host || !Host->Trusted.contains(Next.To))
        Inside.insert(Next.To);
    }
  };
  Leave(Start);
  for (size_t Index = 0; Index < Inside.size(); ++Index)
    Leave(Inside[Index]);
}

std::set<NodeId> UnlabelledRegion::targets() const {
  auto Targets = make_second_range(Ends);
  return {Targets.begin(), Targets.end()};
}

bool UnlabelledRegion::holdsUnlabelledCall(const ShadowCFG &Old) const {
  return any_of(Inside, [&](NodeId Id) { return New.Nodes[Id].AfterCall; }) ||
         any_of(Ends, [&](const auto &End) {
           return New.Nodes[End.first].AfterCall &&
                  !Old.Nodes[End.second].AfterCall;
         });
}

SmallVector<NodeId>
UnlabelledRegion::unlabelledDeadEnds(const ShadowCFG &Old) const {
  if (New.isDeadEnd(Start) && !Old.mayStopIn(From))
    return {Start};
  return to_vector(
      make_filter_range(Inside, [&](NodeId Id) { return New.isDeadEnd(Id); }));
}

/// For each node of the region, what may yet happen to tracked loop \p Id.
DenseMap<NodeId, UnlabelledRegion::Choices>
UnlabelledRegion::choicesAhead(const EventsByNode &Paths, TrackedId Id) const {
  DenseMap<NodeId, Choices> Ahead;
  for (auto [End, Target] : Ends)
    if (auto Path = Paths.find(Target); Path != Paths.end())
      Ahead[End].push_back(Path->second.get(Id));
  for (bool Grew = true; Grew;) {
    Grew = false;
    for (NodeId Current : reverse(Inside))
      for (const ShadowCFG::Edge &Next : New.Nodes[Current].Out)
        for (const Effect &Later : Ahead.lookup(Next.To))
          if (Choices &Known = Ahead[Current];
              Known.size() < 2 && !is_contained(Known, Later)) {
            Known.push_back(Later);
            Grew = true;
          }
  }
  return Ahead;
}

/// For each successor of Start that really leads to one target only, that one.
/// The way into a loop also leads around it and its remainder, to where the way
/// past the loop goes; no run takes that path.
std::map<NodeId, NodeId>
UnlabelledRegion::onlyTargets(const EventsByNode &Paths) const {
  std::map<NodeId, std::set<NodeId>> EndsOf;
  std::set<NodeId> Claimed;
  for (const ShadowCFG::Edge &First : New.Nodes[Start].Out) {
    std::set<NodeId> &Found = EndsOf[First.To];
    SetVector<NodeId> Reached;
    Reached.insert(First.To);
    for (size_t Index = 0; Index < Reached.size(); ++Index) {
      NodeId Node = Reached[Index];
      if (Inside.contains(Node))
        for (const ShadowCFG::Edge &Next : New.Nodes[Node].Out)
          Reached.insert(Next.To);
      else if (Ends.contains(Node) && Paths.contains(Ends.at(Node)))
        Found.insert(Node);
    }
    if (Found.size() == 1)
      Claimed.insert(*Found.begin());
  }
  std::map<NodeId, NodeId> Only;
  for (auto &[First, Found] : EndsOf) {
    if (Found.size() > 1)
      std::erase_if(Found, [&](NodeId End) { return Claimed.contains(End); });
    auto Targets = map_range(Found, [&](NodeId End) { return Ends.at(End); });
    if (!Found.empty() && all_equal(to_vector(Targets)))
      Only[First] = *Targets.begin();
  }
  return Only;
}

void UnlabelledRegion::place(
    const EventsByNode &Paths, bool HasDeadPaths,
    function_ref<void(Events &, TrackedId, const Effect &)> Put) {
  std::set<TrackedId> Involved;
  for (const Events &Path : make_second_range(Paths))
    for (TrackedId Id : make_first_range(Path))
      Involved.insert(Id);
  std::map<NodeId, NodeId> Only;
  if (HasDeadPaths && !Involved.empty())
    Only = onlyTargets(Paths);

  for (TrackedId Id : Involved) {
    Effect Any = Paths.begin()->second.get(Id);
    if (all_of(make_second_range(Paths),
               [&](const Events &Path) { return Path.get(Id) == Any; })) {
      ShadowCFG::Node &Node = New.Nodes[Start];
      Put(Start == ShadowCFG::Entry ? Node.Out.front().Effects : Node.Effects,
          Id, Any);
      continue;
    }

    DenseMap<NodeId, Choices> Ahead = choicesAhead(Paths, Id);
    for (auto [First, Target] : Only)
      Ahead[First] = {Paths.at(Target).get(Id)};
    SetVector<NodeId> Undecided;
    Undecided.insert(Start);
    for (size_t Index = 0; Index < Undecided.size(); ++Index)
      for (ShadowCFG::Edge &Next : New.Nodes[Undecided[Index]].Out) {
        Choices Possible = Ahead.lookup(Next.To);
        if (Possible.size() == 1)
          Put(Next.Effects, Id, Possible.front());
        else if (Possible.size() == 2)
          Undecided.insert(Next.To);
      }

    // Control that joins the region from elsewhere would be charged its events.
    // But after an unrolled loop, what joins can only go on to the remainder.
    if (HasDeadPaths && Paths.begin()->first <= From && Any == Effect{})
      continue;
    for (NodeId Current : drop_begin(Undecided))
      if (!all_of(New.Nodes[Current].In,
                  [&](NodeId Before) { return Undecided.contains(Before); }))
        Put(New.Nodes[Current].Effects, Id, Effect::inexact());
  }
}

} // namespace loopreport
