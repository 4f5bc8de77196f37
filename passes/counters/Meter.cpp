//===- Meter.cpp - Formulas over as few counters as possible --------------===//

#include "passes/counters/Meter.h"

#include "passes/ledger/Entries.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::Formula;

/// With steps up to this, 64 bits overflow only in more trips than a run has
/// time for.
constexpr uint64_t LongestStep = 1 << 12;

/// How often one entry of \p L runs its header, as an i64; null if unknown.
const SCEV *tripsOf(const Loop &L, ScalarEvolution &SE) {
  const SCEV *Taken = SE.getBackedgeTakenCount(&L);
  Type *Word = Type::getInt64Ty(SE.getContext());
  if (isa<SCEVCouldNotCompute>(Taken) || !Taken->getType()->isIntegerTy() ||
      SE.getTypeSizeInBits(Taken->getType()) > SE.getTypeSizeInBits(Word))
    return nullptr;

  // (X - N) / N + 1 is cheaper as X / N.
  if (const auto *Division = dyn_cast<SCEVUDivExpr>(Taken);
      Division && Taken->getType() == Word)
    if (const auto *Step = dyn_cast<SCEVConstant>(Division->getRHS());
        Step && Step->getAPInt().ule(LongestStep))
      return SE.getUDivExpr(SE.getAddExpr(Division->getLHS(), Step), Step);
  return SE.getTripCountFromExitCount(Taken, Word, &L);
}

/// The same, if it can be computed before \p L starts.
const SCEV *foreseenTrips(const Loop &L, ScalarEvolution &SE) {
  const SCEV *Trips = tripsOf(L, SE);
  return Trips && SCEVExpander(SE, SE.getDataLayout(), "trips")
                      .isSafeToExpandAt(Trips,
                                        L.getLoopPreheader()->getTerminator())
             ? Trips
             : nullptr;
}

/// A 64-bit variable of \p L that moves by a constant step, if there is one.
/// How far it got tells the trips afterwards, where they cannot be foreseen.
std::pair<PHINode *, ConstantInt *> odometerOf(const Loop &L,
                                               ScalarEvolution &SE) {
  if (L.isInnermost() && L.getExitBlock() && L.getExitingBlock())
    for (PHINode &Variable : L.getHeader()->phis()) {
      if (!SE.isSCEVable(Variable.getType()) ||
          SE.getTypeSizeInBits(Variable.getType()) != 64)
        continue;
      const auto *Moving = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Variable));
      const auto *Step =
          Moving && Moving->getLoop() == &L
              ? dyn_cast<SCEVConstant>(Moving->getStepRecurrence(SE))
              : nullptr;
      if (Step && Step->getAPInt().abs().ule(LongestStep))
        return {&Variable, Step->getValue()};
    }
  return {};
}

/// The loops whose trips can be added once an entry, by back edge.
std::map<Sheet::Place, const Loop *> findCountedLoops(const Sheet &S,
                                                      Analyses &A) {
  std::map<Sheet::Place, const Loop *> Counted;
  for (const Loop *L : A.LI.getLoopsInPreorder()) {
    // The trips of a whole nest, added up front, would overstate a killed run.
    if (L->isOutermost() && !L->isInnermost())
      continue;
    std::optional<NodeId> Header = S.firstNode(L->getHeader());
    std::optional<NodeId> Latch = S.lastNode(L->getLoopLatch());
    if (!Header || !Latch || !S.edge(*Latch, *Header) ||
        !L->getLoopPreheader() ||
        any_of(L->blocks(), [](const BasicBlock *Block) {
          return !isa<BranchInst, SwitchInst>(Block->getTerminator()) ||
                 any_of(*Block, mayNotComeBack);
        }))
      continue;
    bool Leaves = S.lastNode(L->getExitingBlock()) &&
                  S.firstNode(L->getExitBlock()) &&
                  S.edge(*S.lastNode(L->getExitingBlock()),
                         *S.firstNode(L->getExitBlock()));
    if (foreseenTrips(*L, A.SE) || (Leaves && odometerOf(*L, A.SE).first))
      Counted[{*Latch, Header}] = L;
  }
  return Counted;
}

std::set<Sheet::Place> placesOf(const auto &ByPlace) {
  auto Places = make_first_range(ByPlace);
  return {Places.begin(), Places.end()};
}

} // namespace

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

Meter::Meter(const Sheet &S, Analyses &A)
    : S(S), A(A), CountedLoops(findCountedLoops(S, A)),
      Tree(S, A, placesOf(CountedLoops)), Effects(S.effectsByAccount()) {}

std::optional<Formula> Meter::measure(const Weights &Sum) {
  std::optional<Weights> Reduced = Tree.overChords(Sum);
  if (!Reduced)
    return std::nullopt;
  // A counted loop's back edge runs once less an entry than its header. Inner
  // loops go first, since the entries of one depend on the loops around it.
  Formula Result;
  while (true) {
    const Loop *Deepest = nullptr;
    Sheet::Place Back{};
    for (Sheet::Place Where : make_first_range(*Reduced))
      if (auto Found = CountedLoops.find(Where);
          Found != CountedLoops.end() &&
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
          {{{*S.lastNode(Deepest->getLoopPreheader()), Back.To}, 1}});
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

/// The counter of a chord: of its runs, or for a back edge of its loop's trips.
Formula Meter::chord(Sheet::Place Where) {
  auto [Known, Fresh] = Chords.try_emplace(Where, NumCounters);
  if (Fresh)
    ++NumCounters;
  return {{Known->second, 1}};
}

std::optional<Formula> Meter::iterations(AccountId Id) {
  Weights Sum;
  for (const auto &[Where, Value] : Effects[Id])
    Sum[Where] = Value.Iterations;
  return measure(Sum);
}

std::optional<Formula> Meter::doubts(AccountId Id) {
  Weights Sum;
  for (const auto &[Where, Value] : Effects[Id])
    Sum[Where] = Value.Doubt;
  return measure(Sum);
}

bool Meter::hasDoubts(AccountId Id) {
  return any_of(make_second_range(Effects[Id]), std::mem_fn(&Effect::Doubt));
}

std::optional<Formula> Meter::entries(AccountId Id) {
  EntryPlaces Found = findEntries(S, Id, Effects[Id]);
  for (Sheet::Place Where : Found.Uncertain)
    Effects[Id].try_emplace(Where);
  if (!Found.Uncertain.empty() &&
      !all_of(make_first_range(Effects[Id]),
              [&](Sheet::Place Where) { return canHoldCode(S, Where); }))
    return std::nullopt;
  std::optional<Formula> Result = measure(Found.Certain);
  if (Result && !Found.Uncertain.empty()) {
    (*Result)[NumCounters] = 1;
    Flags.push_back({Id, NumCounters++, std::move(Found.Uncertain)});
  }
  return Result;
}

Formula Meter::total(Value *Amount, Instruction *Before) {
  Increments.push_back({NumCounters, Before, Amount});
  return {{NumCounters++, 1}};
}

/// An instruction that runs exactly when \p Where does.
Instruction *Meter::codeAt(Sheet::Place Where) {
  Instruction *&Point = Points[Where];
  if (Point)
    return Point;
  const Sheet::Node &Next = S.Nodes[Where.To.value_or(Where.From)];
  BasicBlock *From = S.Nodes[Where.From].block();
  BasicBlock *To = Next.block();
  if (Next.AfterCall)
    return Point = Next.First;
  if (!Where.To || To->getUniquePredecessor())
    return Point = &*To->getFirstNonPHIOrDbgOrAlloca();
  if (!From->getUniqueSuccessor())
    From = SplitCriticalEdge(
        From, To, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  return Point = From->getTerminator();
}

void Meter::installFlag(const Flag &Which, AllocaInst *Slot) {
  // A node may share its point with an edge into it, and with one out of it.
  enum Turn : uint8_t { Arriving, Inside, Leaving };
  auto TurnOf = [&](Sheet::Place Where) {
    if (!Where.To)
      return Inside;
    const Sheet::Node &Next = S.Nodes[*Where.To];
    return Next.AfterCall || Next.block()->getUniquePredecessor() ? Arriving
                                                                  : Leaving;
  };
  for (Turn Now : {Arriving, Inside, Leaving})
    for (const auto &[Where, Value] : Effects[Which.Id]) {
      if (TurnOf(Where) != Now)
        continue;
      IRBuilder<> Builder(codeAt(Where));
      if (Which.Read.contains(Where))
        Increments.push_back({Which.Counter, codeAt(Where),
                              Builder.CreateLoad(Builder.getInt64Ty(), Slot)});
      if (Value.After != Effect::Pending::AsBefore)
        Builder.CreateStore(
            Builder.getInt64(Value.After == Effect::Pending::Yes), Slot);
    }
}

void Meter::installTripCounts() {
  struct Reading {
    uint32_t Counter;
    Sheet::Place Exit;
    PHINode *Variable;
    ConstantInt *Step;
    Value *Start;
  };
  SmallVector<Reading> Readings;
  SCEVExpander Expander(A.SE, A.SE.getDataLayout(), "trips",
                        /*PreserveLCSSA=*/false);
  for (auto [Where, Counter] : Chords) {
    auto Found = CountedLoops.find(Where);
    if (Found == CountedLoops.end())
      continue;
    const Loop &L = *Found->second;
    Instruction *Before = L.getLoopPreheader()->getTerminator();
    if (const SCEV *Trips = foreseenTrips(L, A.SE)) {
      Increments.push_back(
          {Counter, Before,
           Expander.expandCodeFor(Trips, Trips->getType(), Before)});
    } else {
      auto [Variable, Step] = odometerOf(L, A.SE);
      Readings.push_back(
          {Counter,
           {*S.lastNode(L.getExitingBlock()), S.firstNode(L.getExitBlock())},
           Variable,
           Step,
           Variable->getIncomingValueForBlock(Before->getParent())});
    }
  }
  // These split edges, after which the analyses no longer hold.
  for (const Reading &Each : Readings) {
    IRBuilder<> Builder(codeAt(Each.Exit));
    auto AsWord = [&](Value *V) {
      return Builder.CreateBitOrPointerCast(V, Builder.getInt64Ty());
    };
    Value *Steps = Builder.CreateExactSDiv(
        Builder.CreateSub(AsWord(Each.Variable), AsWord(Each.Start)),
        Each.Step);
    Increments.push_back({Each.Counter, codeAt(Each.Exit),
                          Builder.CreateAdd(Steps, Builder.getInt64(1))});
  }
}

GlobalVariable *Meter::install() {
  if (NumCounters == 0)
    return nullptr;
  Function &F = *A.DT.getRoot()->getParent();
  IRBuilder<> Builder(&F.getEntryBlock().front());

  installTripCounts();
  for (auto [Where, Counter] : Chords)
    if (!CountedLoops.contains(Where))
      Increments.push_back({Counter, codeAt(Where), Builder.getInt64(1)});

  // Code that goes in must not become the point of another place.
  for (const Flag &Which : Flags)
    for (Sheet::Place Where : make_first_range(Effects[Which.Id]))
      codeAt(Where);
  SmallVector<AllocaInst *> Slots;
  for (const Flag &Which : Flags) {
    Builder.SetInsertPoint(&F.getEntryBlock().front());
    Slots.push_back(Builder.CreateAlloca(Builder.getInt64Ty()));
    installFlag(Which, Slots.back());
  }
  GlobalVariable *Counters = emitCounters(F, NumCounters, Increments);
  DominatorTree DT(F);
  if (!Slots.empty())
    PromoteMemToReg(Slots, DT);
  return Counters;
}

} // namespace loopreport
