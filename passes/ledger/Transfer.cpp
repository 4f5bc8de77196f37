//===- Transfer.cpp - Carrying the ledger across a pass -------------------===//
//
// Trusted labels say which old nodes start in each new one. Between a label and
// each that can come next lies a gap, whose events come from the old routes
// between the two. They are placed as early in the gap as they are certain.
//
//===----------------------------------------------------------------------===//

#include "passes/ledger/Transfer.h"

#include "passes/ledger/Routes.h"
#include "passes/ledger/Sightings.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

/// The new code from one label up to those that can come next.
struct Gap {
  NodeId Start;
  /// New nodes without a label, in between.
  SetVector<NodeId> Inside;
  /// The new nodes that end it, each with the old node that starts there.
  std::map<NodeId, NodeId> Ends;
};

using EventsByNode = std::map<NodeId, Events>;

class LayerTransfer {
public:
  LayerTransfer(Ledger &Books, const Sightings &Layer, const Sightings *Host,
                Sheet &New, const PassHabits &Habits)
      : Books(Books), Layer(Layer), Host(Host), Old(*Layer.Old), New(New),
        Habits(Habits), Finder(Old) {}

  void run();

private:
  void openAccounts();
  Gap explore(NodeId Start) const;
  EventsByNode explain(NodeId From, const std::set<NodeId> &Targets);
  bool mayBePassed(NodeId Node, const std::set<NodeId> &Targets) const;
  bool isVanishedLoop(NodeId Header) const;
  void place(const Gap &Between, const EventsByNode &ByTarget);
  void placeAccount(const Gap &Between, const EventsByNode &ByTarget,
                    AccountId Id);
  void append(Events &Target, const Events &OldEvents) const;
  void loseAll();

  Ledger &Books;
  const Sightings &Layer;
  /// For inlined code, the labels of the function that it is now part of.
  const Sightings *Host;
  const Sheet &Old;
  Sheet &New;
  const PassHabits &Habits;
  RouteFinder Finder;
  DenseMap<AccountId, AccountId> Renamed;
};

void LayerTransfer::run() {
  openAccounts();
  size_t Labels = 0;
  for (const auto &[Id, Marks] : Layer.Trusted) {
    Events &Here = New.Nodes[Id].Happens;
    Labels += Marks.size();
    for (auto [Index, Mark] : enumerate(Marks)) {
      if (Index != 0)
        append(Here, explain(Marks[Index - 1], {Mark})[Mark]);
      append(Here, Old.Nodes[Mark].Happens);
    }
    // What follows the end of inlined code is its host's business.
    const auto &Next = Old.Nodes[Marks.back()].Out;
    if (Next.empty() || (!Layer.Own && Next.front().To == Sheet::Exit))
      continue;
    Gap Between = explore(Id);
    auto Targets = make_second_range(Between.Ends);
    place(Between, explain(Marks.back(), {Targets.begin(), Targets.end()}));
  }
  if (!Habits.Known && (!Layer.Own || Labels != Old.Nodes.size()))
    loseAll();
}

void LayerTransfer::openAccounts() {
  CallChain Calls = callChain(Layer.InlinedAt);
  for (AccountId Id : Old.Accounts) {
    AccountId Fresh = Id;
    if (!Layer.Own) {
      Account Copy = Books[Id];
      append_range(Copy.InlinedAt, Calls);
      if (Copy.Version)
        Copy.Version->Of = Renamed.lookup(Copy.Version->Of);
      Fresh = Books.open(std::move(Copy));
    }
    Renamed[Id] = Fresh;
    New.Accounts.push_back(Fresh);
  }
}

Gap LayerTransfer::explore(NodeId Start) const {
  Gap Between{Start, {}, {}};
  auto Leave = [&](NodeId Here) {
    for (const Sheet::Edge &Next : New.Nodes[Here].Out) {
      if (auto Marks = Layer.Trusted.find(Next.To);
          Marks != Layer.Trusted.end())
        Between.Ends[Next.To] = Marks->second.front();
      else if (!Host || !Host->Trusted.contains(Next.To))
        Between.Inside.insert(Next.To);
    }
  };
  Leave(Start);
  for (size_t Index = 0; Index < Between.Inside.size(); ++Index)
    Leave(Between.Inside[Index]);
  return Between;
}

/// The events between \p From and each of \p Targets that can follow it.
EventsByNode LayerTransfer::explain(NodeId From,
                                    const std::set<NodeId> &Targets) {
  EventsByNode Found;
  const auto &Direct = Old.Nodes[From].Out;
  bool Intact = all_of(
      Direct, [&](const Sheet::Edge &E) { return Targets.contains(E.To); });
  if (!Habits.Known && (!Intact || Direct.size() != Targets.size()))
    loseAll();
  if (!Habits.Skips || (Intact && Direct.size() == Targets.size()))
    for (const Sheet::Edge &Next : Direct)
      if (Targets.contains(Next.To))
        Found[Next.To] = Next.Happens;
  if (Found.size() == Targets.size() || Habits.AddsDeadPaths)
    return Found;

  auto Adopt = [&](const std::map<NodeId, Route> &Routes) {
    for (NodeId Target : Targets) {
      bool Again = Target == Sheet::FirstBlock && From != Sheet::Entry;
      auto Way = Routes.find(Again && Habits.Recurses ? Sheet::Exit : Target);
      if (Way == Routes.end() || Found.contains(Target))
        continue;
      Found[Target] = Way->second.Happens;
      for (AccountId Id : Way->second.InDoubt)
        Books.lose(Renamed[Id], Habits.Why);
    }
    return Found.size() == Targets.size();
  };
  if (Adopt(Finder.from(
          From, [&](NodeId Node) { return mayBePassed(Node, Targets); })))
    return Found;
  // A test was hoisted out of code that stays, as unswitching does.
  if (Adopt(Finder.from(
          From, [](NodeId) { return true; },
          [](NodeId A, NodeId B) { return A < B || B == Sheet::Exit; })))
    return Found;
  // Only inlined code can be left by an exception and then entered again.
  if (any_of(Targets, [&](NodeId Target) {
        return !Found.contains(Target) &&
               (Layer.Own || Target != Sheet::FirstBlock);
      }))
    loseAll();
  return Found;
}

/// Whether control may go through old \p Node without meeting its label.
bool LayerTransfer::mayBePassed(NodeId Node,
                                const std::set<NodeId> &Targets) const {
  if (Layer.Strayed[Node])
    return true;
  if (!Layer.Seen[Node])
    return !Habits.Skips || !isVanishedLoop(Node);
  return Habits.Skips && !Targets.contains(Node) && !Layer.Anchored[Node] &&
         !Old.closesCycle(Node);
}

/// Whether all of a loop that touched memory is gone. A pass that only skips
/// idle blocks must have proved that it never starts.
bool LayerTransfer::isVanishedLoop(NodeId Header) const {
  SetVector<NodeId> Body;
  Body.insert(Header);
  for (NodeId From : Old.Nodes[Header].In)
    if (From >= Header)
      Body.insert(From);
  for (size_t Index = 1; Index < Body.size(); ++Index)
    Body.insert(Old.Nodes[Body[Index]].In.begin(),
                Old.Nodes[Body[Index]].In.end());
  return Old.closesCycle(Header) &&
         none_of(Body,
                 [&](NodeId N) { return Layer.Seen[N] || Layer.Strayed[N]; }) &&
         any_of(Body, [&](NodeId N) { return Old.Nodes[N].Anchored; });
}

void LayerTransfer::place(const Gap &Between, const EventsByNode &ByTarget) {
  std::set<AccountId> Involved;
  for (const Events &Way : make_second_range(ByTarget))
    for (AccountId Id : make_first_range(Way))
      Involved.insert(Id);
  for (AccountId Id : Involved)
    placeAccount(Between, ByTarget, Id);
}

void LayerTransfer::placeAccount(const Gap &Between,
                                 const EventsByNode &ByTarget, AccountId Id) {
  // For each node of the gap, the effects still possible from there on. Two
  // are enough to know that it is too early to place either.
  DenseMap<NodeId, SmallVector<Effect, 2>> Ahead;
  for (auto [End, Target] : Between.Ends)
    if (auto Way = ByTarget.find(Target); Way != ByTarget.end())
      Ahead[End].push_back(Way->second.get(Id));
  auto Gather = [&](NodeId Here, SmallVector<Effect, 2> Possible) {
    for (const Sheet::Edge &Next : New.Nodes[Here].Out)
      for (const Effect &Later : Ahead.lookup(Next.To))
        if (Possible.size() < 2 && !is_contained(Possible, Later))
          Possible.push_back(Later);
    return Possible;
  };
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (NodeId Here : reverse(Between.Inside)) {
      SmallVector<Effect, 2> Possible = Gather(Here, Ahead.lookup(Here));
      Changed |= Possible.size() != Ahead[Here].size();
      Ahead[Here] = Possible;
    }
  }

  AccountId Target = Renamed[Id];
  if (SmallVector<Effect, 2> All = Gather(Between.Start, {}); All.size() == 1) {
    Sheet::Node &Start = New.Nodes[Between.Start];
    (Between.Start == Sheet::Entry ? Start.Out.front().Happens : Start.Happens)
        .append(Target, All.front());
    return;
  }
  SetVector<NodeId> Undecided;
  Undecided.insert(Between.Start);
  for (size_t Index = 0; Index < Undecided.size(); ++Index)
    for (Sheet::Edge &Next : New.Nodes[Undecided[Index]].Out) {
      SmallVector<Effect, 2> Possible = Ahead.lookup(Next.To);
      if (Possible.size() == 1)
        Next.Happens.append(Target, Possible.front());
      else if (Possible.size() == 2)
        Undecided.insert(Next.To);
    }
  // Control that joins the gap from elsewhere would be charged its events.
  for (NodeId Here : drop_begin(Undecided))
    if (!all_of(New.Nodes[Here].In,
                [&](NodeId From) { return Undecided.contains(From); }))
      Books.lose(Target, Habits.Why);
}

void LayerTransfer::append(Events &Target, const Events &OldEvents) const {
  for (const auto &[Id, Value] : OldEvents)
    Target.append(Renamed.lookup(Id), Value);
}

void LayerTransfer::loseAll() {
  for (AccountId Id : make_second_range(Renamed))
    Books.lose(Id, Habits.Why);
}

} // namespace

void transfer(Ledger &Books, ArrayRef<Function *> Changed,
              const PassHabits &Habits) {
  // One of them may hold code of another, whose old sheet is then still needed.
  std::vector<std::pair<Function *, std::unique_ptr<Sheet>>> Done;
  for (Function *F : Changed) {
    auto New = std::make_unique<Sheet>(*F);
    std::vector<Sightings> Layers = findLabels(Books, *F, *New, Habits);
    for (const Sightings &Layer : Layers) {
      const Sightings &First = Layers.front();
      LayerTransfer(Books, Layer, !Layer.Own && First.Own ? &First : nullptr,
                    *New, Habits)
          .run();
    }
    if (!Layers.empty())
      Done.emplace_back(F, std::move(New));
  }
  for (auto &[F, New] : Done)
    Books.file(*F, std::move(New));
}

} // namespace loopreport
