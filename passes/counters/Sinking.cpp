//===- Sinking.cpp - Moving increments out of loops -----------------------===//

#include "passes/counters/Sinking.h"

#include "passes/counters/Lookup.h"
#include "passes/counters/Trips.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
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
  explicit Sinker(Function &F)
      : DT(F), LI(DT), MayTally(takesX86Assembly(*F.getParent())) {}

  /// Returns whether \p Increment was moved to the exits of its loop.
  bool sink(const Increment &Increment) {
    BasicBlock *Block = Increment.Before->getParent();
    const Loop *L = LI.getLoopFor(Block);
    if (!L || !L->isInnermost())
      return false;
    auto *Flag = dyn_cast<PHINode>(Increment.Amount);
    const auto *Step = dyn_cast<ConstantInt>(Increment.Amount);
    if (!(Flag || (Step && Step->isOne() && MayTally)) || !runsOn(*L) ||
        !DT.dominates(Block, L->getLoopLatch()) ||
        !(Flag ? isFirstTrip(*Flag, *L) : isBrief(*L)) ||
        repeatsInTrip(Block, *L))
      return false;
    SmallVector<Loop::Edge> Exits;
    L->getExitEdges(Exits);
    // Every exit must come either before the increment in a trip, or after it.
    if ((Step && Exits.size() > MostExits) ||
        !all_of(Exits, [&](Loop::Edge Path) {
          return isa<BranchInst>(Path.first->getTerminator()) &&
                 (DT.dominates(Block, Path.first) ||
                  DT.dominates(Path.first, Block));
        }))
      return false;

    Exit After{Increment.Counter, nullptr, nullptr};
    Exit Before = After;
    if (Flag) {
      After.Sum = Before.Sum =
          Flag->getIncomingValueForBlock(L->getLoopPreheader());
      Before.Pending = Flag;
    } else {
      std::tie(Before.Sum, After.Sum) = tally(*L, Increment.Before);
    }
    for (Loop::Edge Path : Exits)
      Sunk[Path].push_back(DT.dominates(Block, Path.first) ? After : Before);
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

  /// In a longer trip the add to memory is hidden, and registers are scarce. A
  /// loop that waits may still be running when another thread ends the process.
  static bool isBrief(const Loop &L) {
    constexpr size_t MostInstructions = 24;
    size_t Size = 0;
    return all_of(L.blocks(), [&](const BasicBlock *Block) {
      return all_of(*Block, [&](const Instruction &I) {
        return ++Size <= MostInstructions && !I.isVolatile() && !I.isAtomic();
      });
    });
  }

  /// An innermost loop can still hold a cycle that has several entries.
  static bool repeatsInTrip(const BasicBlock *Block, const Loop &L) {
    SetVector<const BasicBlock *> Later;
    auto Leave = [&](const BasicBlock *From) {
      for (const BasicBlock *Next : successors(From))
        if (Next != L.getHeader() && L.contains(Next))
          Later.insert(Next);
    };
    Leave(Block);
    for (size_t Index = 0; Index < Later.size(); ++Index)
      Leave(Later[Index]);
    return Later.contains(Block);
  }

  bool runsOn(const Loop &L) {
    auto [Known, New] = RunsToAnExit.try_emplace(&L);
    if (New)
      Known->second = runsToAnExit(L);
    return Known->second;
  }

  /// Counts the runs of \p At in one entry of \p L. Returns the count before it
  /// and after it.
  static std::pair<Value *, Value *> tally(const Loop &L, Instruction *At) {
    IRBuilder<> Builder(L.getHeader(), L.getHeader()->begin());
    Type *Word = Builder.getInt64Ty();
    PHINode *Sum = Builder.CreatePHI(Word, 2);
    Builder.SetInsertPoint(At);
    // An `add` would be an induction variable, and the back end might compute
    // the loop's addresses from it.
    CallInst *Next = Builder.CreateCall(
        InlineAsm::get(FunctionType::get(Word, {Word}, /*isVarArg=*/false),
                       "subq $$-1, $0", "=r,0,~{flags}",
                       /*hasSideEffects=*/false),
        {Sum});
    Next->setDoesNotThrow();
    Next->setDoesNotAccessMemory();
    hideFromSanitizers(Next);
    for (BasicBlock *From : predecessors(L.getHeader()))
      Sum->addIncoming(
          L.contains(From) ? cast<Value>(Next) : Builder.getInt64(0), From);
    return {Sum, Next};
  }

  DominatorTree DT;
  LoopInfo LI;
  bool MayTally;
  DenseMap<const Loop *, bool> RunsToAnExit;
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
