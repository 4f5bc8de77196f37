//===- Transfer.cpp - Carrying the ledger across a pass -------------------===//
//
// Transfer.h has the algorithm and an example. EventTransfer::run() does its
// steps 2 to 4 for the labels of one old shadow CFG.
//
// The hard part is step 3, in eventsBetween(): which old path did a run take
// that now goes from label A straight to label B? It tries these in turn:
//
// 1. The old edge from A to B.
// 2. Paths through nodes that control can pass without meeting their labels,
//    because the labels are gone or untrusted, or the pass skips empty blocks.
// 3. Paths through any node that is not a loop header, does not follow a call
//    and is not another successor of A.
// 4. Any path without a back edge.
//
// If none reaches B, all of the function's loops are inexact on that edge.
//
//===----------------------------------------------------------------------===//

#include "passes/ledger/Transfer.h"

#include "passes/ledger/PathFinder.h"
#include "passes/ledger/Printer.h"
#include "passes/ledger/UnlabelledRegion.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

class EventTransfer {
public:
  EventTransfer(Ledger &TheLedger, const LabelMap &Map, const LabelMap *Host,
                ShadowCFG &New, const PassTraits &Traits)
      : TheLedger(TheLedger), Map(Map), Host(Host), Old(*Map.Old), New(New),
        Traits(Traits), Finder(Old) {}

  void run();

private:
  void trackLoops();
  bool leadsOnAsBefore(NodeId Id, ArrayRef<ShadowCFG::Edge> Before) const;

  EventsByNode eventsBetween(NodeId From, const std::set<NodeId> &Targets);
  Events inexactUntilStop(NodeId From, const std::set<NodeId> &Targets);
  bool mayBePassed(NodeId Node, const std::set<NodeId> &Targets) const;
  bool isVanishedLoop(NodeId Header) const;

  void append(Events &Target, TrackedId Id, const Effect &Value);
  void append(Events &Target, const Events &OldEvents);
  Events allInexact() const;

  Ledger &TheLedger;
  const LabelMap &Map;
  /// For inlined code, the labels of the function that it is now part of.
  const LabelMap *Host;
  const ShadowCFG &Old;
  ShadowCFG &New;
  const PassTraits &Traits;
  PathFinder Finder;
  /// The loop in New for each loop in Old. They differ for inlined code.
  DenseMap<TrackedId, TrackedId> Renamed;
  /// Whether some label has other successors than before the pass.
  bool Changed = false;
};

void EventTransfer::run() {
  trackLoops();
  size_t Labels = 0;
  for (const auto &[Id, Marks] : Map.Trusted) {
    assert(!Marks.empty() && "the map lists only nodes with labels");
    Events &Effects = New.Nodes[Id].Effects;
    Labels += Marks.size();
    for (auto [Index, Mark] : enumerate(Marks)) {
      if (Index != 0)
        append(Effects, eventsBetween(Marks[Index - 1], {Mark})[Mark]);
      append(Effects, Old.Nodes[Mark].Effects);
    }
    // After inlined code ends, the caller's own labels give the events.
    const auto &Next = Old.Nodes[Marks.back()].Out;
    if (Next.empty() || (!Map.Own && Next.front().To == ShadowCFG::Exit) ||
        leadsOnAsBefore(Id, Next))
      continue;
    UnlabelledRegion Region(New, Id, Map, Host);
    bool Unordered = Traits.Skips && Region.holdsUnlabelledCall(Old);
    Region.place(eventsBetween(Marks.back(), Region.targets()),
                 Traits.AddsDeadPaths,
                 [&](Events &Where, TrackedId Tracked, const Effect &Value) {
                   append(Where, Tracked, Value);
                   if (Unordered && Value.Iterations != 0)
                     append(Where, Tracked, Effect::inexact());
                 });
    if (Traits.Skips)
      for (NodeId End : Region.unlabelledDeadEnds(Old))
        append(New.Nodes[End].Effects,
               inexactUntilStop(Marks.back(), Region.targets()));
  }
  if (!Traits.Known && (Changed || !Map.Own || Labels != Old.Nodes.size()))
    append(New.Nodes[ShadowCFG::FirstBlock].Effects, allInexact());
}

void EventTransfer::trackLoops() {
  CallChain Calls = callChain(Map.InlinedAt);
  for (TrackedId Id : Old.TrackedLoops) {
    TrackedId NewId = Id;
    if (!Map.Own) {
      TrackedLoop Copy = TheLedger[Id];
      append_range(Copy.InlinedAt, Calls);
      NewId = TheLedger.add(std::move(Copy));
    }
    Renamed[Id] = NewId;
    New.TrackedLoops.push_back(NewId);
  }
  if (Map.Own)
    return;
  for (TrackedId Id : Old.TrackedLoops) {
    TrackedLoop &Copy = TheLedger[Renamed[Id]];
    if (Copy.Version)
      Copy.Version->Parent = Renamed.lookup(Copy.Version->Parent);
    if (Copy.Call) {
      Events Trip = std::exchange(Copy.Call->Trip, {});
      append(Copy.Call->Trip, Trip);
    }
  }
}

/// The usual case, which needs no work: new node \p Id leads straight to the
/// labels that its old edges led to, and those had no events.
bool EventTransfer::leadsOnAsBefore(NodeId Id,
                                    ArrayRef<ShadowCFG::Edge> Before) const {
  return std::ranges::equal(
      New.Nodes[Id].Out, Before,
      [&](const ShadowCFG::Edge &Now, const ShadowCFG::Edge &Then) {
        const auto *Marks = Map.Trusted.find(Now.To);
        return Then.Effects.empty() && Marks != Map.Trusted.end() &&
               Marks->second.front() == Then.To;
      });
}

/// The events between \p From and each of \p Targets that can follow it.
EventsByNode EventTransfer::eventsBetween(NodeId From,
                                          const std::set<NodeId> &Targets) {
  EventsByNode Found;
  const auto &Direct = Old.Nodes[From].Out;
  bool Intact = all_of(
      Direct, [&](const ShadowCFG::Edge &E) { return Targets.contains(E.To); });
  Intact &= Direct.size() == Targets.size();
  Changed |= !Intact;
  if (!Traits.Skips || Intact)
    for (const ShadowCFG::Edge &Next : Direct)
      if (Targets.contains(Next.To))
        Found[Next.To] = Next.Effects;
  if (Found.size() == Targets.size() || Traits.AddsDeadPaths)
    return Found;

  auto Adopt = [&](const EventsByNode &Paths) {
    for (NodeId Target : Targets) {
      bool Again = Target == ShadowCFG::FirstBlock && From != ShadowCFG::Entry;
      auto Path =
          Paths.find(Again && Traits.Recurses ? ShadowCFG::Exit : Target);
      if (Path != Paths.end())
        Found.try_emplace(Target, Path->second);
    }
    return Found.size() == Targets.size();
  };
  if (Adopt(Finder.from(
          From, [&](NodeId Node) { return mayBePassed(Node, Targets); })))
    return Found;
  // A copy of a block was made and then emptied, label and all.
  if (Adopt(Finder.from(From, [&](NodeId Node) {
        return mayBePassed(Node, Targets) ||
               !(Targets.contains(Node) || Old.closesCycle(Node) ||
                 Old.Nodes[Node].AfterCall);
      })))
    return Found;
  // A test was hoisted out of a loop that stays, as unswitching does.
  if (Adopt(Finder.from(
          From, [](NodeId) { return true; },
          [](NodeId A, NodeId B) { return A < B || B == ShadowCFG::Exit; })))
    return Found;
  // Only inlined code can be left by an exception and then entered again.
  for (NodeId Target : Targets)
    if (Map.Own || Target != ShadowCFG::FirstBlock)
      Found.try_emplace(Target, allInexact());
  return Found;
}

/// A run may end in a call whose label is lost. Returns an inexact event for
/// each loop that counts between \p From and such a call.
Events EventTransfer::inexactUntilStop(NodeId From,
                                       const std::set<NodeId> &Targets) {
  auto Passes = [&](NodeId Node) { return mayBePassed(Node, Targets); };
  Events Inexact;
  for (auto [Node, Path] : Finder.from(From, Passes)) {
    if (!Old.mayStopIn(Node) || !Passes(Node))
      continue;
    Path.append(Old.Nodes[Node].Effects);
    for (const auto &[Id, Value] : Path)
      if (!Value.countsLike({}))
        Inexact.set(Id, Effect::inexact());
  }
  return Inexact;
}

/// Whether control may go through old \p Node without meeting its label.
bool EventTransfer::mayBePassed(NodeId Node,
                                const std::set<NodeId> &Targets) const {
  if (Map.Untrusted[Node])
    return true;
  if (!Map.Seen[Node])
    return !Traits.Skips || !isVanishedLoop(Node);
  return Traits.Skips && !Targets.contains(Node) && !Map.Unspeculatable[Node] &&
         !Old.closesCycle(Node);
}

/// Whether all of a loop that had effects is gone. A pass that only skips empty
/// blocks must have proved that it never starts.
bool EventTransfer::isVanishedLoop(NodeId Header) const {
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
                 [&](NodeId N) { return Map.Seen[N] || Map.Untrusted[N]; }) &&
         any_of(Body, [&](NodeId N) { return Old.Nodes[N].HasEffects; });
}

void EventTransfer::append(Events &Target, TrackedId Id, const Effect &Value) {
  assert(Renamed.contains(Id) && "an event of another function's loop");
  Target.append(Renamed[Id], Value);
  if (Value.Inexact)
    TheLedger.markInexact(Target, Renamed[Id], Traits.Why);
}

void EventTransfer::append(Events &Target, const Events &OldEvents) {
  for (const auto &[Id, Value] : OldEvents)
    append(Target, Id, Value);
}

Events EventTransfer::allInexact() const {
  Events All;
  for (TrackedId Id : Old.TrackedLoops)
    All.set(Id, Effect::inexact());
  return All;
}

/// Merging the calls of two branches can move one across an iteration, which
/// then counts although the call did not come back, or the reverse.
void markMovedCalls(Ledger &TheLedger, ShadowCFG &Old) {
  for (NodeId Id = ShadowCFG::FirstBlock; Id < Old.Nodes.size(); ++Id) {
    if (!Old.callMoved(Id))
      continue;
    Events Crossed = Old.Nodes[Id - 1].Effects;
    Crossed.append(Old.Nodes[Id].Effects);
    for (NodeId From : Old.Nodes[Id - 1].In)
      Crossed.append(Old.edge(From, Id - 1)->Effects);
    for (const ShadowCFG::Edge &Next : Old.Nodes[Id].Out)
      Crossed.append(Next.Effects);
    for (const auto &[Tracked, Value] : Crossed)
      if (Value.Iterations != 0)
        TheLedger.markInexact(
            Old.Nodes[Id - 1].Effects, Tracked,
            "the optimizer merged its calls with those of other code");
  }
}

/// Where neither side of a branch does anything, all runs may be sent down one.
/// The events of both sides then no longer say what the source did.
void markDroppedBranches(Ledger &TheLedger, ShadowCFG &Old) {
  auto IsEmpty = [&](NodeId Id) {
    const BasicBlock *Block = Old.Nodes[Id].block();
    return Id >= ShadowCFG::FirstBlock &&
           (!Block || (Block->getSingleSuccessor() &&
                       Block->getFirstNonPHIIt()->isTerminator()));
  };
  for (NodeId Id = ShadowCFG::FirstBlock; Id < Old.Nodes.size(); ++Id) {
    ShadowCFG::Node &Branch = Old.Nodes[Id];
    if (Branch.Out.size() < 2 || !Branch.block() ||
        !Branch.block()->getSingleSuccessor())
      continue;
    Events Passed;
    SetVector<NodeId> Region;
    Region.insert(Id);
    for (size_t Index = 0; Index < Region.size(); ++Index)
      for (const ShadowCFG::Edge &Next : Old.Nodes[Region[Index]].Out) {
        Passed.append(Next.Effects);
        if (IsEmpty(Next.To) && Region.insert(Next.To))
          Passed.append(Old.Nodes[Next.To].Effects);
      }
    for (const auto &[Tracked, Value] : Passed)
      if (!Value.countsLike({}))
        TheLedger.markInexact(Branch.Effects, Tracked, PassTraits().Why);
  }
}

} // namespace

void transfer(Ledger &TheLedger, ArrayRef<Function *> Changed,
              const PassTraits &Traits) {
  // One function may have inlined another, whose old shadow CFG is then still
  // needed. So the new ones are attached last.
  std::vector<std::pair<Function *, std::unique_ptr<ShadowCFG>>> NewCFGs;
  for (Function *F : Changed) {
    if (FunctionState *Own = TheLedger.stateOf(*F); Own && Traits.MergesCalls)
      markMovedCalls(TheLedger, *Own->CFG);
    if (FunctionState *Own = TheLedger.stateOf(*F);
        Own && Traits.DropsDeadBranches)
      markDroppedBranches(TheLedger, *Own->CFG);
    auto New = std::make_unique<ShadowCFG>(*F, Traits.ReplacesLoops);
    std::vector<LabelMap> Maps = findLabels(TheLedger, *F, *New, Traits);
    for (const LabelMap &Map : Maps) {
      LEDGER_DEBUG(*F, printLabelMap(errs(), *F, Map));
      const LabelMap &First = Maps.front();
      EventTransfer(TheLedger, Map, !Map.Own && First.Own ? &First : nullptr,
                    *New, Traits)
          .run();
    }
    if (!Maps.empty())
      NewCFGs.emplace_back(F, std::move(New));
  }
  for (auto &[F, New] : NewCFGs)
    TheLedger.attach(*F, std::move(New));
}

} // namespace loopreport
