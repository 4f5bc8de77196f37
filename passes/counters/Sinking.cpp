//===- Sinking.cpp - Moving increments out of loops -----------------------===//

#include "passes/counters/Sinking.h"

#include "passes/counters/Trips.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace loopreport {
namespace {

/// What one way out adds: Sum, less Pending if there is one.
struct Exit {
  uint32_t Counter;
  Value *Sum;
  Value *Pending;
};

class Sinker {
public:
  explicit Sinker(Function &F) : DT(F), LI(DT) {}

  /// Returns whether \p Increment was moved to the exits of its loop.
  bool sink(const Increment &Increment) {
    BasicBlock *Block = Increment.Before->getParent();
    const Loop *L = LI.getLoopFor(Block);
    auto *Flag = dyn_cast<PHINode>(Increment.Amount);
    if (!Flag || !L || !L->isInnermost() || !runsToAnExit(*L) ||
        !isFirstTrip(*Flag, *L) || !DT.dominates(Block, L->getLoopLatch()))
      return false;
    SmallVector<Loop::Edge> Exits;
    L->getExitEdges(Exits);
    // Every exit must come either before the increment in a trip, or after it.
    if (!all_of(Exits, [&](Loop::Edge Path) {
          return isa<BranchInst>(Path.first->getTerminator()) &&
                 (DT.dominates(Block, Path.first) ||
                  DT.dominates(Path.first, Block));
        }))
      return false;

    Value *First = Flag->getIncomingValueForBlock(L->getLoopPreheader());
    for (Loop::Edge Path : Exits)
      Sunk[Path].push_back({Increment.Counter, First,
                            DT.dominates(Block, Path.first) ? nullptr : Flag});
    return true;
  }

  /// Splits edges, and so comes last.
  void addAtExits(std::vector<Increment> &Increments) {
    for (auto &[Path, Exits] : Sunk) {
      BasicBlock *Own = SplitCriticalEdge(Path.first, Path.second);
      IRBuilder<> Builder(
          &*(Own ? Own : Path.second)->getFirstNonPHIOrDbgOrAlloca());
      for (const Exit &Exit : Exits)
        Increments.push_back({Exit.Counter, &*Builder.GetInsertPoint(),
                              Exit.Pending
                                  ? Builder.CreateSub(Exit.Sum, Exit.Pending)
                                  : Exit.Sum});
    }
  }

private:
  static bool isFirstTrip(const PHINode &Flag, const Loop &L) {
    if (Flag.getParent() != L.getHeader())
      return false;
    const auto *Later =
        dyn_cast<Constant>(Flag.getIncomingValueForBlock(L.getLoopLatch()));
    return Later && Later->isZeroValue();
  }

  DominatorTree DT;
  LoopInfo LI;
  MapVector<Loop::Edge, SmallVector<Exit, 1>> Sunk;
};

} // namespace

void sinkIncrements(Function &F, std::vector<Increment> &All) {
  if (F.hasOptNone())
    return;
  Sinker Moving(F);
  erase_if(All,
           [&](const Increment &Increment) { return Moving.sink(Increment); });
  Moving.addAtExits(All);
}

} // namespace loopreport
