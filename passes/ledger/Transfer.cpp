//===- Transfer.cpp - Carrying the ledger across a pass -------------------===//
//
// Trusted labels say which old nodes start in each new one. Between a label and
// each that can come next lies a gap, whose events come from the old routes
// between the two.
//
//===----------------------------------------------------------------------===//

#include "passes/ledger/Transfer.h"

#include "passes/ledger/Gap.h"
#include "passes/ledger/Routes.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport {
namespace {

class LayerTransfer {
public:
  LayerTransfer(Ledger &Books, const Sightings &Layer, const Sightings *Host,
                Sheet &New, const PassHabits &Habits)
      : Books(Books), Layer(Layer), Host(Host), Old(*Layer.Old), New(New),
        Habits(Habits), Finder(Old) {}

  void run();

private:
  void openAccounts();

  EventsByNode explain(NodeId From, const std::set<NodeId> &Targets);
  Events doubtUntilStop(NodeId From, const std::set<NodeId> &Targets);
  bool mayBePassed(NodeId Node, const std::set<NodeId> &Targets) const;
  bool isVanishedLoop(NodeId Header) const;

  void append(Events &Target, AccountId Id, const Effect &Value);
  void append(Events &Target, const Events &OldEvents);
  Events doubtAll() const;

  Ledger &Books;
  const Sightings &Layer;
  /// For inlined code, the labels of the function that it is now part of.
  const Sightings *Host;
  const Sheet &Old;
  Sheet &New;
  const PassHabits &Habits;
  RouteFinder Finder;
  DenseMap<AccountId, AccountId> Renamed;
  /// Whether some label has other successors than before.
  bool Changed = false;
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
    Gap Between(New, Id, Layer, Host);
    bool Unordered = Habits.Skips && Between.holdsUnlabelledCall(Old);
    Between.place(explain(Marks.back(), Between.targets()),
                  Habits.AddsDeadPaths,
                  [&](Events &Where, AccountId Account, const Effect &Value) {
                    append(Where, Account, Value);
                    if (Unordered && Value.Iterations != 0)
                      append(Where, Account, Effect::doubt());
                  });
    if (Habits.Skips)
      for (NodeId End : Between.unlabelledDeadEnds(Old))
        append(New.Nodes[End].Happens,
               doubtUntilStop(Marks.back(), Between.targets()));
  }
  if (!Habits.Known && (Changed || !Layer.Own || Labels != Old.Nodes.size()))
    append(New.Nodes[Sheet::FirstBlock].Happens, doubtAll());
}

void LayerTransfer::openAccounts() {
  CallChain Calls = callChain(Layer.InlinedAt);
  for (AccountId Id : Old.Accounts) {
    AccountId Fresh = Id;
    if (!Layer.Own) {
      Account Copy = Books[Id];
      append_range(Copy.InlinedAt, Calls);
      Fresh = Books.open(std::move(Copy));
    }
    Renamed[Id] = Fresh;
    New.Accounts.push_back(Fresh);
  }
  if (Layer.Own)
    return;
  for (AccountId Id : Old.Accounts) {
    Account &Copy = Books[Renamed[Id]];
    if (Copy.Version)
      Copy.Version->Of = Renamed.lookup(Copy.Version->Of);
    if (Copy.Call) {
      Events Each = std::exchange(Copy.Call->Each, {});
      append(Copy.Call->Each, Each);
    }
  }
}

/// The events between \p From and each of \p Targets that can follow it.
EventsByNode LayerTransfer::explain(NodeId From,
                                    const std::set<NodeId> &Targets) {
  EventsByNode Found;
  const auto &Direct = Old.Nodes[From].Out;
  bool Intact = all_of(
      Direct, [&](const Sheet::Edge &E) { return Targets.contains(E.To); });
  Intact &= Direct.size() == Targets.size();
  Changed |= !Intact;
  if (!Habits.Skips || Intact)
    for (const Sheet::Edge &Next : Direct)
      if (Targets.contains(Next.To))
        Found[Next.To] = Next.Happens;
  if (Found.size() == Targets.size() || Habits.AddsDeadPaths)
    return Found;

  auto Adopt = [&](const EventsByNode &Routes) {
    for (NodeId Target : Targets) {
      bool Again = Target == Sheet::FirstBlock && From != Sheet::Entry;
      auto Way = Routes.find(Again && Habits.Recurses ? Sheet::Exit : Target);
      if (Way != Routes.end())
        Found.try_emplace(Target, Way->second);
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
          [](NodeId A, NodeId B) { return A < B || B == Sheet::Exit; })))
    return Found;
  // Only inlined code can be left by an exception and then entered again.
  for (NodeId Target : Targets)
    if (Layer.Own || Target != Sheet::FirstBlock)
      Found.try_emplace(Target, doubtAll());
  return Found;
}

/// Doubt for each account that counts between \p From and some call whose label
/// is lost, and in which a run may end.
Events LayerTransfer::doubtUntilStop(NodeId From,
                                     const std::set<NodeId> &Targets) {
  auto Passes = [&](NodeId Node) { return mayBePassed(Node, Targets); };
  Events Doubts;
  for (auto [Node, Way] : Finder.from(From, Passes)) {
    if (!Old.mayStopIn(Node) || !Passes(Node))
      continue;
    Way.append(Old.Nodes[Node].Happens);
    for (const auto &[Id, Value] : Way)
      if (!Value.countsLike({}))
        Doubts.set(Id, Effect::doubt());
  }
  return Doubts;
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

/// Whether all of a loop that had effects is gone. A pass that only skips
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
         any_of(Body, [&](NodeId N) { return Old.Nodes[N].HasEffects; });
}

void LayerTransfer::append(Events &Target, AccountId Id, const Effect &Value) {
  Target.append(Renamed[Id], Value);
  if (Value.Doubt)
    Books.doubt(Target, Renamed[Id], Habits.Why);
}

void LayerTransfer::append(Events &Target, const Events &OldEvents) {
  for (const auto &[Id, Value] : OldEvents)
    append(Target, Id, Value);
}

Events LayerTransfer::doubtAll() const {
  Events All;
  for (AccountId Id : Old.Accounts)
    All.set(Id, Effect::doubt());
  return All;
}

/// Merging the calls of two branches can move one across an iteration, which
/// then counts although the call did not come back, or the reverse.
void doubtAroundMovedCalls(Ledger &Books, Sheet &Old) {
  for (NodeId Id = Sheet::FirstBlock; Id < Old.Nodes.size(); ++Id) {
    if (!Old.callMoved(Id))
      continue;
    Events Crossed = Old.Nodes[Id - 1].Happens;
    Crossed.append(Old.Nodes[Id].Happens);
    for (NodeId From : Old.Nodes[Id - 1].In)
      Crossed.append(Old.edge(From, Id - 1)->Happens);
    for (const Sheet::Edge &Next : Old.Nodes[Id].Out)
      Crossed.append(Next.Happens);
    for (const auto &[Account, Value] : Crossed)
      if (Value.Iterations != 0)
        Books.doubt(Old.Nodes[Id - 1].Happens, Account,
                    "the optimizer merged its calls with those of other code");
  }
}

/// Where neither side of a branch does anything, all runs may be sent down one.
/// The events of both sides then no longer say what the source did.
void doubtPastDroppedBranches(Ledger &Books, Sheet &Old) {
  auto IsIdle = [&](NodeId Id) {
    const BasicBlock *Block = Old.Nodes[Id].block();
    return Id >= Sheet::FirstBlock &&
           (!Block || (Block->getSingleSuccessor() &&
                       Block->getFirstNonPHIIt()->isTerminator()));
  };
  for (NodeId Id = Sheet::FirstBlock; Id < Old.Nodes.size(); ++Id) {
    Sheet::Node &Branch = Old.Nodes[Id];
    if (Branch.Out.size() < 2 || !Branch.block() ||
        !Branch.block()->getSingleSuccessor())
      continue;
    Events Passed;
    SetVector<NodeId> Region;
    Region.insert(Id);
    for (size_t Index = 0; Index < Region.size(); ++Index)
      for (const Sheet::Edge &Next : Old.Nodes[Region[Index]].Out) {
        Passed.append(Next.Happens);
        if (IsIdle(Next.To) && Region.insert(Next.To))
          Passed.append(Old.Nodes[Next.To].Happens);
      }
    for (const auto &[Account, Value] : Passed)
      if (!Value.countsLike({}))
        Books.doubt(Branch.Happens, Account, PassHabits().Why);
  }
}

} // namespace

void transfer(Ledger &Books, ArrayRef<Function *> Changed,
              const PassHabits &Habits) {
  // One of them may hold code of another, whose old sheet is then still needed.
  std::vector<std::pair<Function *, std::unique_ptr<Sheet>>> Done;
  for (Function *F : Changed) {
    if (Page *Own = Books.page(*F); Own && Habits.MergesCalls)
      doubtAroundMovedCalls(Books, *Own->Current);
    if (Page *Own = Books.page(*F); Own && Habits.DropsIdleBranches)
      doubtPastDroppedBranches(Books, *Own->Current);
    auto New = std::make_unique<Sheet>(*F, Habits.ReplacesLoops);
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
