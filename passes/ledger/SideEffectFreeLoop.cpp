//===- SideEffectFreeLoop.cpp - Loops that a pass cuts short --------------===//

#include "passes/ledger/SideEffectFreeLoop.h"

#include "passes/analysis/Analyses.h"
#include "passes/ledger/Cycles.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace loopreport {
namespace {

bool anyInstruction(const Loop &L, bool (*Matches)(const Instruction &)) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, Matches);
  });
}

bool readsCrcTable(const BasicBlock &Header) {
  return any_of(Header, [](const Instruction &I) {
    return isa<GetElementPtrInst>(I) &&
           I.getOperand(0)->getName().starts_with(".crctable");
  });
}

/// The trips of \p L, which has one exit, if they are constant and might be
/// needed.
std::optional<int64_t> constantTrips(const Loop &L) {
  const BasicBlock *After = L.getUniqueExitBlock();

  // A sum over memory has no closed form, and is not worth the analysis.
  if (isa<PHINode>(After->front()) &&
      anyInstruction(
          L, [](const Instruction &I) { return I.mayReadFromMemory(); }))
    return std::nullopt;
  Analyses Own(*L.getHeader()->getParent());
  return Own.constantTrips(*Own.LI.getLoopFor(L.getHeader()));
}

} // namespace

bool hasSideEffects(const Loop &L) {
  return anyInstruction(L, [](const Instruction &I) {
    return I.mayHaveSideEffects() && !I.isDroppable();
  });
}

std::optional<SideEffectFreeLoop>
SideEffectFreeLoop::note(const ShadowCFG &CFG, const Loop &L,
                         const std::optional<Idiom> &Latest) {
  std::optional<NodeId> Header = CFG.firstNode(L.getHeader());
  if (!Header)
    return std::nullopt;

  SideEffectFreeLoop Noted;
  Noted.Header = *Header;
  for (BasicBlock *Block : L.blocks()) {
    if (!CFG.firstNode(Block))
      continue;
    for (NodeId Id : CFG.nodesOf(Block))
      Noted.Body.insert(Id);
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (Branch && L.isLoopExiting(Block) &&
        !L.isLoopInvariant(Branch->getCondition()))
      Noted.Exits.emplace_back(Branch);
  }
  Noted.TrackedLoops = trackedLoopsIn(CFG, L);
  if (CFG.closesCycle(*Header) && L.isInnermost() && L.getLoopLatch() &&
      L.getExitingBlock() == L.getLoopLatch() && L.getUniqueExitBlock()) {
    Noted.Trip = oneTrip(CFG, L);
    Noted.Trips = constantTrips(L);
    if (Latest && Latest->Header == L.getHeader())
      Noted.Replacement = Latest;
  }
  return Noted;
}

bool SideEffectFreeLoop::wasCutShort(const ShadowCFG &CFG) const {
  if (!CFG.Nodes[Header].block())
    return CFG.closesCycle(Header);
  auto Inside = [&](const BasicBlock *Block) {
    std::optional<NodeId> Id = CFG.firstNode(Block);
    return Id && Body.contains(*Id);
  };
  return any_of(Exits, [&](const WeakVH &Exit) {
    const auto *Branch = cast_or_null<BranchInst>(Exit);
    if (!Branch)
      return false;
    const BasicBlock *Out =
        Branch->getSuccessor(Inside(Branch->getSuccessor(0)));
    // A value that the loop hands on still takes all its iterations.
    if (isa<PHINode>(Out->front()))
      return false;
    if (const auto *Always = dyn_cast<ConstantInt>(Branch->getCondition()))
      return Branch->getSuccessor(Always->isZero()) == Out;
    const auto *Test = dyn_cast<Instruction>(Branch->getCondition());
    return !Test || !Inside(Test->getParent());
  });
}

void SideEffectFreeLoop::markInexactIfCrcTable(Ledger &TheLedger,
                                               ShadowCFG &CFG) const {
  if (const BasicBlock *Top = CFG.Nodes[Header].block();
      Top && readsCrcTable(*Top))
    for (TrackedId Id : TrackedLoops)
      TheLedger.markInexact(CFG.Nodes[Header].Effects, Id, WhyRemoved);
}

void SideEffectFreeLoop::recordSkippedTrips(Ledger &TheLedger,
                                            ShadowCFG &CFG) const {
  if (!wasCutShort(CFG))
    return;
  std::optional<NodeId> CallNode;
  if (!Trips && Replacement && Replacement->Call)
    CallNode = CFG.lastNode(cast<Instruction>(Replacement->Call)->getParent());
  Events Skipped;
  Events ByCall;
  for (TrackedId Id : TrackedLoops) {
    TheLedger[Id].Deleted = true;
    Effect PerTrip = Trip ? Trip->get(Id) : Effect::inexact();
    int64_t Total = 0;
    if (!PerTrip.Inexact && Trips &&
        !MulOverflow(PerTrip.Iterations, *Trips, Total))
      Skipped.set(Id, PerTrip.repeated(*Trips - 1));
    else if (!PerTrip.Inexact && CallNode && TheLedger[Id].isLoop())
      ByCall.set(Id, PerTrip);
    else
      TheLedger.markInexact(Skipped, Id, WhyRemoved);
  }
  if (!ByCall.empty())
    CFG.Nodes[*CallNode].Effects.append(CFG.TrackedLoops.emplace_back(trackCall(
                                            TheLedger, *Replacement, ByCall)),
                                        Effect::iterations(1));

  // What is left is a single trip, with the others on the way in.
  erase_if(CFG.Nodes[Header].In, [&](NodeId From) {
    if (!Body.contains(From)) {
      CFG.edge(From, Header)->Effects.append(Skipped);
      return false;
    }
    if (Trip)
      erase_if(CFG.Nodes[From].Out,
               [&](const ShadowCFG::Edge &E) { return E.To == Header; });
    return Trip.has_value();
  });
}

} // namespace loopreport
