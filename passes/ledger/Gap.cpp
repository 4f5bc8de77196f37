//===- Gap.cpp - The new code between labels ------------------------------===//

#include "passes/ledger/Gap.h"

using namespace llvm;

namespace loopreport {

Gap::Gap(Sheet &New, NodeId Start, const Sightings &Layer,
         const Sightings *Host)
    : New(New), Start(Start), From(Layer.Trusted.at(Start).back()) {
  auto Leave = [&](NodeId Here) {
    for (const Sheet::Edge &Next : New.Nodes[Here].Out) {
      if (auto Marks = Layer.Trusted.find(Next.To);
          Marks != Layer.Trusted.end())
        Ends[Next.To] = Marks->second.front();
      else if (!Host || !Host->Trusted.contains(Next.To))
        Inside.insert(Next.To);
    }
  };
  Leave(Start);
  for (size_t Index = 0; Index < Inside.size(); ++Index)
    Leave(Inside[Index]);
}

std::set<NodeId> Gap::targets() const {
  auto Targets = make_second_range(Ends);
  return {Targets.begin(), Targets.end()};
}

bool Gap::holdsUnlabelledCall(const Sheet &Old) const {
  return any_of(Inside, [&](NodeId Id) { return New.Nodes[Id].AfterCall; }) ||
         any_of(Ends, [&](const auto &End) {
           return New.Nodes[End.first].AfterCall &&
                  !Old.Nodes[End.second].AfterCall;
         });
}

SmallVector<NodeId> Gap::unlabelledDeadEnds(const Sheet &Old) const {
  if (New.isDeadEnd(Start) && !Old.mayStopIn(From))
    return {Start};
  return to_vector(
      make_filter_range(Inside, [&](NodeId Id) { return New.isDeadEnd(Id); }));
}

/// For each node of the gap, what may yet happen to account \p Id.
DenseMap<NodeId, Gap::Choices> Gap::choicesAhead(const EventsByNode &Ways,
                                                 AccountId Id) const {
  DenseMap<NodeId, Choices> Ahead;
  for (auto [End, Target] : Ends)
    if (auto Way = Ways.find(Target); Way != Ways.end())
      Ahead[End].push_back(Way->second.get(Id));
  for (bool Grew = true; Grew;) {
    Grew = false;
    for (NodeId Here : reverse(Inside))
      for (const Sheet::Edge &Next : New.Nodes[Here].Out)
        for (const Effect &Later : Ahead.lookup(Next.To))
          if (Choices &Known = Ahead[Here];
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
std::map<NodeId, NodeId> Gap::onlyTargets(const EventsByNode &Ways) const {
  std::map<NodeId, std::set<NodeId>> EndsOf;
  std::set<NodeId> Claimed;
  for (const Sheet::Edge &First : New.Nodes[Start].Out) {
    std::set<NodeId> &Found = EndsOf[First.To];
    SetVector<NodeId> Reached;
    Reached.insert(First.To);
    for (size_t Index = 0; Index < Reached.size(); ++Index) {
      NodeId Here = Reached[Index];
      if (Inside.contains(Here))
        for (const Sheet::Edge &Next : New.Nodes[Here].Out)
          Reached.insert(Next.To);
      else if (Ends.contains(Here) && Ways.contains(Ends.at(Here)))
        Found.insert(Here);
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

void Gap::place(const EventsByNode &Ways, bool HasDeadPaths,
                function_ref<void(Events &, AccountId, const Effect &)> Put) {
  std::set<AccountId> Involved;
  for (const Events &Way : make_second_range(Ways))
    for (AccountId Id : make_first_range(Way))
      Involved.insert(Id);
  std::map<NodeId, NodeId> Only;
  if (HasDeadPaths && !Involved.empty())
    Only = onlyTargets(Ways);

  for (AccountId Id : Involved) {
    Effect Any = Ways.begin()->second.get(Id);
    if (all_of(make_second_range(Ways),
               [&](const Events &Way) { return Way.get(Id) == Any; })) {
      Sheet::Node &Here = New.Nodes[Start];
      Put(Start == Sheet::Entry ? Here.Out.front().Happens : Here.Happens, Id,
          Any);
      continue;
    }

    DenseMap<NodeId, Choices> Ahead = choicesAhead(Ways, Id);
    for (auto [First, Target] : Only)
      Ahead[First] = {Ways.at(Target).get(Id)};
    SetVector<NodeId> Undecided;
    Undecided.insert(Start);
    for (size_t Index = 0; Index < Undecided.size(); ++Index)
      for (Sheet::Edge &Next : New.Nodes[Undecided[Index]].Out) {
        Choices Possible = Ahead.lookup(Next.To);
        if (Possible.size() == 1)
          Put(Next.Happens, Id, Possible.front());
        else if (Possible.size() == 2)
          Undecided.insert(Next.To);
      }

    // Control that joins the gap from elsewhere would be charged its events.
    // But after an unrolled loop, what joins can only go on to the remainder.
    if (HasDeadPaths && Ways.begin()->first <= From && Any == Effect{})
      continue;
    for (NodeId Here : drop_begin(Undecided))
      if (!all_of(New.Nodes[Here].In,
                  [&](NodeId Before) { return Undecided.contains(Before); }))
        Put(New.Nodes[Here].Happens, Id, Effect::doubt());
  }
}

} // namespace loopreport
