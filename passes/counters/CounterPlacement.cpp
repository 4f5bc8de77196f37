//===- CounterPlacement.cpp - Formulas over few counters ------------------===//

#include "passes/counters/CounterPlacement.h"

#include "passes/counters/Sinking.h"
#include "passes/counters/Twins.h"
#include "passes/facts/Compatibility.h"
#include "passes/ledger/Entries.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace loopreport {

using facts::Formula;

void addScaled(Formula &Sum, const Formula &Term, int64_t Times) {
  for (auto [Counter, Coefficient] : Term) {
    // Formulas are evaluated modulo 2^64.
    Sum[Counter] =
        static_cast<int64_t>(static_cast<uint64_t>(Sum[Counter]) +
                             (static_cast<uint64_t>(Coefficient) * Times));
    if (Sum[Counter] == 0)
      Sum.erase(Counter);
  }
}

CounterPlacement::CounterPlacement(const ShadowCFG &CFG, Analyses &A)
    : CFG(CFG), A(A), Counted(findCountedLoops(CFG, A)), Tree(CFG, A, Counted),
      Twins(findTwins(CFG, A, Counted)), Effects(CFG.effectsByLoop()) {}

std::optional<Formula> CounterPlacement::measure(const Weights &Sum) {
  std::optional<Weights> Reduced = Tree.overChords(Sum);
  if (!Reduced)
    return std::nullopt;
  // In each entry of a counted loop, the back edge runs once less than the
  // header. Inner loops go first, since the entries of one depend on the loops
  // around it.
  Formula Result;
  while (true) {
    const Loop *Deepest = nullptr;
    ShadowCFG::Place Back{};
    for (ShadowCFG::Place Where : make_first_range(*Reduced))
      if (auto Found = Counted.find(Where);
          Found != Counted.end() &&
          (!Deepest || Found->second->getLoopDepth() > Deepest->getLoopDepth()))
        std::tie(Back, Deepest) = *Found;
    if (!Deepest)
      break;
    int64_t Times = Reduced->extract(Back).mapped();
    std::optional<int64_t> Trips = A.constantTrips(*Deepest);
    if (!Trips)
      addScaled(Result, chord(Back), Times);
    auto [Entered, Fresh] = LoopEntries.try_emplace(Deepest);
    if (Fresh)
      Entered->second = Tree.overChords(
          {{{*CFG.lastNode(Deepest->getLoopPreheader()), Back.To}, 1}});
    if (!Entered->second)
      return std::nullopt;
    for (auto [Where, Weight] : *Entered->second)
      if (((*Reduced)[Where] += Weight * Times * (Trips.value_or(0) - 1)) == 0)
        Reduced->erase(Where);
  }
  for (auto [Where, Times] : *Reduced)
    addScaled(Result, chord(Where), Times);
  return Result;
}

/// The counter of a chord. It counts the chord's runs or, for the back edge of
/// a counted loop, that loop's trips.
Formula CounterPlacement::chord(ShadowCFG::Place Where) {
  auto Twin = Twins.find(Where);
  auto [Known, Fresh] = CounterOfTwins.try_emplace(
      Twin == Twins.end() ? Where : Twin->second, NumCounters);
  if (Fresh)
    Chords[Where] = NumCounters++;
  return {{Known->second, 1}};
}

std::optional<Formula> CounterPlacement::iterations(TrackedId Id) {
  Weights Sum;
  for (const auto &[Where, Value] : Effects[Id])
    Sum[Where] = Value.Iterations;
  return measure(Sum);
}

std::optional<Formula> CounterPlacement::inexactRuns(TrackedId Id) {
  Weights Sum;
  for (const auto &[Where, Value] : Effects[Id])
    Sum[Where] = Value.Inexact;
  return measure(Sum);
}

bool CounterPlacement::hasInexactPlaces(TrackedId Id) {
  return any_of(make_second_range(Effects[Id]), std::mem_fn(&Effect::Inexact));
}

std::optional<Formula> CounterPlacement::entries(TrackedId Id) {
  EntryPlaces Found = findEntries(CFG, Id, Effects[Id]);
  for (ShadowCFG::Place Where : Found.Uncertain)
    Effects[Id].try_emplace(Where);
  if (!Found.Uncertain.empty() &&
      !all_of(make_first_range(Effects[Id]),
              [&](ShadowCFG::Place Where) { return canHoldCode(CFG, Where); }))
    return std::nullopt;
  std::optional<Formula> Result = measure(Found.Certain);
  if (Result && !Found.Uncertain.empty()) {
    (*Result)[NumCounters] = 1;
    Flags.push_back({Id, NumCounters++, std::move(Found.Uncertain)});
  }
  return Result;
}

Formula CounterPlacement::total(Value *Amount, Instruction *Before) {
  Increments.push_back({NumCounters, Before, Amount});
  return {{NumCounters++, 1}};
}

/// An instruction that runs exactly when \p Where does.
Instruction *CounterPlacement::codeAt(ShadowCFG::Place Where) {
  Instruction *&Point = Points[Where];
  if (Point)
    return Point;
  const ShadowCFG::Node &Next = CFG.Nodes[Where.To.value_or(Where.From)];
  BasicBlock *From = CFG.Nodes[Where.From].block();
  BasicBlock *To = Next.block();
  if (Next.AfterCall)
    return Point = Next.First;
  if (!Where.To)
    return Point = &*To->getFirstNonPHIOrDbgOrAlloca();
  // Share the node's insertion point. With a point of its own, the edge's code
  // could end up after the node's.
  if (To->getUniquePredecessor())
    return Point = codeAt({*Where.To, {}});
  if (!From->getUniqueSuccessor())
    From = SplitCriticalEdge(
        From, To, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  assert(From && "canHoldCode() admitted an edge that cannot be split");
  return Point = From->getTerminator();
}

void CounterPlacement::installFlag(const Flag &Flag, AllocaInst *Slot) {
  // A node may share its point with an edge into it, and with one out of it.
  enum Turn : uint8_t { Arriving, Inside, Leaving };
  auto TurnOf = [&](ShadowCFG::Place Where) {
    if (!Where.To)
      return Inside;
    const ShadowCFG::Node &Next = CFG.Nodes[*Where.To];
    return Next.AfterCall || Next.block()->getUniquePredecessor() ? Arriving
                                                                  : Leaving;
  };
  for (Turn Now : {Arriving, Inside, Leaving})
    for (const auto &[Where, Value] : Effects[Flag.Id]) {
      if (TurnOf(Where) != Now)
        continue;
      IRBuilder<> Builder(codeAt(Where));
      if (Flag.Read.contains(Where))
        Increments.push_back({Flag.Counter, codeAt(Where),
                              Builder.CreateLoad(Builder.getInt64Ty(), Slot)});
      if (Value.After != Effect::Pending::AsBefore)
        Builder.CreateStore(
            Builder.getInt64(Value.After == Effect::Pending::Yes), Slot);
    }
}

void CounterPlacement::installTripCounts() {
  struct ExitIncrement {
    uint32_t Counter;
    ShadowCFG::Place Exit;
    InductionVariable Induction;
    bool NextIsKnown;
  };
  SmallVector<ExitIncrement> AtExits;
  auto Expander = compat::expander<SCEVExpander>(A.SE);
  for (auto [Where, Counter] : Chords) {
    auto Found = Counted.find(Where);
    if (Found == Counted.end())
      continue;
    const Loop &L = *Found->second;
    TripPlan Plan = planTrips(L, A.SE);
    if (Plan.step() > 1) {
      Steps.resize(NumCounters, 1);
      Steps[Counter] = Plan.step();
    }
    Instruction *Before = L.getLoopPreheader()->getTerminator();
    if (Plan.Limit || Plan.TripCount) {
      IRBuilder<> Builder(Before);
      Increments.push_back(
          {Counter, Before,
           Plan.Limit
               ? Plan.Induction.distance(Builder, Plan.Limit)
               : Expander.expandCodeFor(Plan.TripCount,
                                        Plan.TripCount->getType(), Before)});
      continue;
    }
    SmallVector<Loop::Edge> Exits;
    L.getExitEdges(Exits);
    // A switch can have several edges to one block.
    for (auto [From, To] :
         SmallSetVector<Loop::Edge, 4>(Exits.begin(), Exits.end()))
      AtExits.push_back(
          {Counter,
           {*CFG.lastNode(From), CFG.firstNode(To)},
           Plan.Induction,
           A.DT.dominates(Plan.Induction.Next, From->getTerminator())});
  }
  // These increments come last, since they split edges and so invalidate the
  // analyses.
  for (const ExitIncrement &Exit : AtExits) {
    IRBuilder<> Builder(codeAt(Exit.Exit));
    Increments.push_back(
        {Exit.Counter, codeAt(Exit.Exit),
         Exit.Induction.distanceSoFar(Builder, Exit.NextIsKnown)});
  }
}

GlobalVariable *CounterPlacement::install(const Hazards &Risks) {
  if (NumCounters == 0)
    return nullptr;
  Function &F = *A.DT.getRoot()->getParent();
  IRBuilder<> Builder(&F.getEntryBlock().front());

  installTripCounts();
  for (auto [Where, Counter] : Chords)
    if (!Counted.contains(Where))
      Increments.push_back({Counter, codeAt(Where), Builder.getInt64(1)});

  // Find all insertion points first, so that none is an instruction that was
  // just inserted for another place.
  for (const Flag &Flag : Flags)
    for (ShadowCFG::Place Where : make_first_range(Effects[Flag.Id]))
      codeAt(Where);
  SmallVector<AllocaInst *> Slots;
  for (const Flag &Flag : Flags) {
    Builder.SetInsertPoint(&F.getEntryBlock().front());
    Slots.push_back(Builder.CreateAlloca(Builder.getInt64Ty()));
    installFlag(Flag, Slots.back());
  }
  if (!Slots.empty()) {
    DominatorTree DT(F);
    PromoteMemToReg(Slots, DT);
  }
  sinkIncrements(F, Increments);
  return emitCounters(F, NumCounters, Increments, Risks);
}

} // namespace loopreport
