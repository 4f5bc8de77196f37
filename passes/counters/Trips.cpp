//===- Trips.cpp - Adding a loop's trips once an entry --------------------===//

#include "passes/counters/Trips.h"

#include "passes/facts/Compatibility.h"

#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace loopreport {
namespace {

/// With steps up to this, 64 bits overflow only in more trips than a run has
/// time for.
constexpr uint64_t LongestStep = 1 << 10;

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

/// Like tripsOf(), but only if the trips can be computed before \p L starts.
const SCEV *tripCountOf(const Loop &L, ScalarEvolution &SE) {
  const SCEV *Trips = tripsOf(L, SE);
  return Trips && compat::expander<SCEVExpander>(SE).isSafeToExpandAt(
                      Trips, L.getLoopPreheader()->getTerminator())
             ? Trips
             : nullptr;
}

/// Plans to count by an induction variable, preferably the one that the loop's
/// last test compares.
TripPlan byInductionVariable(const Loop &L, ScalarEvolution &SE) {
  TripPlan Plan;
  const auto *Branch = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  const auto *Test = Branch && Branch->isConditional()
                         ? dyn_cast<ICmpInst>(Branch->getCondition())
                         : nullptr;
  for (PHINode &Variable : L.getHeader()->phis()) {
    if (!SE.isSCEVable(Variable.getType()) ||
        SE.getTypeSizeInBits(Variable.getType()) != 64)
      continue;
    const auto *Moving = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Variable));
    const auto *Step =
        Moving && Moving->getLoop() == &L
            ? dyn_cast<SCEVConstant>(Moving->getStepRecurrence(SE))
            : nullptr;
    if (!Step || Step->getAPInt().abs().ugt(LongestStep))
      continue;
    InductionVariable Found = {
        &Variable, Variable.getIncomingValueForBlock(L.getLoopPreheader()),
        Variable.getIncomingValueForBlock(L.getLoopLatch()),
        Step->getAPInt().getSExtValue()};
    if (!Plan.Induction.Variable)
      Plan.Induction = Found;
    if (Test && Test->isEquality() && Test->getOperand(0) == Found.Next &&
        L.isLoopInvariant(Test->getOperand(1)) &&
        L.getExitingBlock() == L.getLoopLatch() &&
        !L.contains(
            Branch->getSuccessor(Test->getPredicate() == CmpInst::ICMP_NE)))
      return {Test->getOperand(1), nullptr, Found};
  }
  return Plan;
}

Value *asWord(IRBuilder<> &At, Value *V) {
  return At.CreateBitOrPointerCast(V, At.getInt64Ty());
}

} // namespace

Value *InductionVariable::distance(IRBuilder<> &At, Value *Reached) const {
  return Step > 0 ? At.CreateSub(asWord(At, Reached), asWord(At, Start))
                  : At.CreateSub(asWord(At, Start), asWord(At, Reached));
}

Value *InductionVariable::distanceSoFar(IRBuilder<> &At,
                                        bool NextIsKnown) const {
  if (!NextIsKnown)
    return At.CreateAdd(distance(At, Variable), At.getInt64(std::abs(Step)));
  // The loop may never have used its last value, which could then be poison.
  if (auto *Stepping = dyn_cast<Instruction>(Next);
      Stepping && !isa<PHINode>(Next))
    Stepping->dropPoisonGeneratingFlags();
  return distance(At, Next);
}

TripPlan planTrips(const Loop &L, ScalarEvolution &SE) {
  TripPlan Plan = byInductionVariable(L, SE);
  if (!Plan.Limit)
    Plan.TripCount = tripCountOf(L, SE);
  return Plan;
}

bool runsToAnExit(const Loop &L) {
  return L.getLoopPreheader() && L.getLoopLatch() && !L.hasNoExitBlocks() &&
         all_of(L.blocks(), [](const BasicBlock *Block) {
           return isa<BranchInst, SwitchInst>(Block->getTerminator()) &&
                  none_of(*Block, mayNotComeBack);
         });
}

CountedLoops findCountedLoops(const ShadowCFG &CFG, Analyses &A) {
  auto OnSheet = [&](Loop::Edge Path) {
    std::optional<NodeId> From = CFG.lastNode(Path.first);
    std::optional<NodeId> To = CFG.firstNode(Path.second);
    return From && To && CFG.edge(*From, *To);
  };
  CountedLoops Counted;
  for (const Loop *L : A.LI.getLoopsInPreorder()) {
    // The trips of a whole nest, added up front, would overstate a killed run.
    if ((L->isOutermost() && !L->isInnermost()) || !runsToAnExit(*L) ||
        !OnSheet({L->getLoopLatch(), L->getHeader()}))
      continue;
    SmallVector<Loop::Edge> Exits;
    L->getExitEdges(Exits);
    TripPlan Plan = planTrips(*L, A.SE);
    if (Plan.Limit || Plan.TripCount ||
        (Plan.Induction.Variable && L->isInnermost() &&
         Exits.size() <= MostExits && all_of(Exits, OnSheet)))
      Counted[{*CFG.lastNode(L->getLoopLatch()),
               CFG.firstNode(L->getHeader())}] = L;
  }
  return Counted;
}

} // namespace loopreport
