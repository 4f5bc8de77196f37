//===- LoopShape.cpp - Reading a loop statement from fresh IR -------------===//

#include "passes/source/LoopShape.h"

#include "passes/source/FortranShape.h"
#include "passes/source/LineTables.h"
#include "passes/source/LoopParts.h"
#include "passes/source/OpenMPShape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace loopreport {
namespace {

/// Whether \p I records which way control leaves a scope that has cleanups.
bool choosesCleanupExit(const Instruction &I) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  if (!Store || !isa<ConstantInt>(Store->getValueOperand()) ||
      !isa<AllocaInst>(Store->getPointerOperand()))
    return false;
  return all_of(Store->getPointerOperand()->users(), [](const User *U) {
    return isa<StoreInst>(U) ||
           (isa<LoadInst>(U) && all_of(U->users(), IsaPred<SwitchInst>));
  });
}

/// Whether \p Exit is where a failed loop condition leads, rather than a
/// `break`: the code after the loop, or the cleanup of a `for` variable.
bool followsFailedCondition(const BasicBlock &Exit, const Loop &L) {
  if (L.contains(&Exit))
    return false;
  if (Exit.getSinglePredecessor() == Exit.getPrevNode() &&
      (choosesCleanupExit(Exit.front()) || Exit.front().isLifetimeStartOrEnd()))
    return true;
  return none_of(make_range(Exit.getIterator(), Exit.getParent()->end()),
                 [&](const BasicBlock &Later) { return L.contains(&Later); });
}

/// What a branch that every iteration passes is in the source.
enum class Role : uint8_t { Condition, Other, Unclear };

/// All of a macro's expansion has one position, and code without debug
/// information has none, so that only the shape can tell.
Role roleByShape(const BranchInst &Test, const Loop &L) {
  const BasicBlock &Exit = *Test.getSuccessor(1);
  // `while (T x = f())` and `for (;;) { T x = f(); if (!x) break;` look alike.
  if (L.contains(&Exit))
    return choosesCleanupExit(Exit.front()) ? Role::Unclear : Role::Other;
  if (Test.getParent() == L.getHeader() && openmp::mayBeUnderPragma(L))
    return Role::Condition;
  // Clang lays out the halves of a loop with `omp scan` after its exit.
  if (!followsFailedCondition(Exit, L))
    return Test.getParent() == L.getHeader() && openmp::isInOpenMPCode(L)
               ? Role::Unclear
               : Role::Other;
  // `while (c) {...}` and `for (;;) { if (c) {...; continue;} break; }` look
  // alike too. In C11 only the first must make progress; elsewhere a `for` has
  // its step.
  const BasicBlock *Latch = L.getLoopLatch();
  bool BodyIsLatch = Test.getSuccessor(0) == Latch;
  bool HasCondition = !Exit.getParent()->mustProgress() && hasMustProgress(&L);
  if (HasCondition && (!BodyIsLatch || Test.getParent() == L.getHeader()))
    return Role::Condition;
  bool HasStep = Latch && !BodyIsLatch && Latch->size() > 1 &&
                 all_of(predecessors(Latch), [](const BasicBlock *From) {
                   return From->getSingleSuccessor() ||
                          !isa<BranchInst>(From->getTerminator());
                 });
  return HasStep ? Role::Condition : Role::Unclear;
}

bool isConditionByPosition(const BranchInst &Test, const Loop &L,
                           ArrayRef<Position> Statement) {
  const BasicBlock &Exit = *Test.getSuccessor(1);
  Position Position = positionOf(Test.getParent());
  // A statement goes unmarked if it repeats only by a `continue` that leaves a
  // scope. Its keyword still comes before all else.
  if (Statement.empty())
    return Position == instructionRange(L).front() &&
           followsFailedCondition(Exit, L);
  if (L.contains(&Exit))
    return Position == Statement.front() && choosesCleanupExit(Exit.front());
  // An OpenMP loop may have its test at its `for`, and a range-based one at its
  // colon.
  return Position == Statement.front() ||
         Position == positionOf(L.getLoopPreheader()) ||
         (Position == positionOf(closingBranch(L)->getParent()) &&
          followsFailedCondition(Exit, L));
}

/// The block that the condition of a `for` or `while` leads to, or else the
/// header. Null if it is unclear which.
BasicBlock *findBody(const Loop &L, const DominatorTree &DT,
                     ArrayRef<Position> Statement) {
  const BasicBlock *Latch = L.getLoopLatch();
  if (Latch && L.isLoopExiting(Latch) &&
      isa<BranchInst>(Latch->getTerminator()))
    return L.getHeader();
  bool PositionsTell =
      !isStandIn(L.getHeader()->getParent()->getSubprogram()->getFile()) &&
      (Statement.empty() || (Statement.front() != Statement.back() &&
                             Statement.front().Column != 0));
  for (const BasicBlock *Block : spine(L, DT)) {
    const auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Test || !Test->isConditional() || !L.contains(Test->getSuccessor(0)) ||
        !Test->getSuccessor(0)->getSinglePredecessor())
      continue;
    // Profile instrumentation puts a block of its own after a `do` loop's test.
    if (Test->hasMetadata(LLVMContext::MD_loop))
      break;
    Role Found = Role::Other;
    if (!PositionsTell)
      Found = roleByShape(*Test, L);
    else if (isConditionByPosition(*Test, L, Statement))
      Found = Role::Condition;
    if (Found != Role::Other)
      return Found == Role::Condition ? Test->getSuccessor(0) : nullptr;
  }
  return L.getHeader();
}

/// Whether \p Entering, the position of the branch into \p L, is the keyword of
/// an endless loop. The branch to a label only repeats the position of the
/// statement before it.
bool isKeywordOf(const Loop &L, Position Entering) {
  StringRef Word = textAround(Entering).second.take_while(
      [](char Letter) { return isAlnum(Letter) || Letter == '_'; });
  bool IsEarlierLoops =
      any_of(*L.getHeader()->getParent(), [&](const BasicBlock &Block) {
        SmallVector<Position, 2> Range = statementRange(Block.getTerminator());
        return !Range.empty() && Range.front() == Entering &&
               Range.back() < instructionRange(L).front();
      });
  return is_contained({"while", "for", "do"}, Word) && !IsEarlierLoops;
}

/// Where the body begins of \p Statement, which \p Closing repeats from \p Top,
/// in a task that can be resumed in its middle. Null if that is unclear.
BasicBlock *findResumedBody(BasicBlock &Top, const BranchInst &Closing,
                            ArrayRef<Position> Statement) {
  if (Closing.isConditional())
    return &Top;
  if (Statement.front() == Statement.back() || Statement.front().Column == 0)
    return nullptr;
  SmallVector<BasicBlock *, 1> Bodies;
  for (BasicBlock &Block :
       make_range(Top.getIterator(), Top.getParent()->end())) {
    if (&Block == Closing.getParent())
      break;
    if (const auto *Test = dyn_cast<BranchInst>(Block.getTerminator());
        Test && Test->isConditional() &&
        is_contained({Statement.front(), positionOf(Closing.getParent())},
                     positionOf(&Block)))
      Bodies.push_back(Test->getSuccessor(0));
  }
  if (Bodies.size() > 1)
    return nullptr;
  return Bodies.empty() ? &Top : Bodies.front();
}

constexpr StringLiteral WhyUnclear =
    "in a macro or without debug information, "
    "its condition cannot be told from a break";

} // namespace

LoopShape readShape(const Loop &L, const DominatorTree &DT) {
  if (isFortran(*L.getHeader()->getParent()))
    return readFortranShape(L, DT);
  SmallVector<Position, 2> Statement = statementRange(closingBranch(L));
  BasicBlock *Body = findBody(L, DT, Statement);
  SmallVector<Position, 2> Range =
      Statement.empty() ? instructionRange(L) : Statement;
  LoopShape Shape{Range.front(), Range.back(), Body, !Statement.empty(),
                  Body ? "" : WhyUnclear};

  // An OpenMP statement is only its pragma.
  if (Position First = positionOf(Shape.Body);
      First.File == Shape.End.File && First > Shape.End)
    Shape.End = instructionRange(L).back();
  // What is left of an unmarked `while (1)` is the branch into it.
  const BasicBlock *Latch = L.getLoopLatch();
  Position Entering = positionOf(L.getLoopPreheader());
  if (Statement.empty() && Body == L.getHeader() && Entering.Line != 0 &&
      Entering.File == Shape.Begin.File && Latch &&
      (isa<SwitchInst>(Latch->getTerminator()) ||
       Latch->front().isLifetimeStartOrEnd()) &&
      isKeywordOf(L, Entering))
    Shape.Begin = std::min(Shape.Begin, Entering);
  openmp::findSourceIterations(L, DT, Shape);
  return Shape;
}

std::optional<LoopShape> readIrreducible(BasicBlock &Block,
                                         const LoopInfo &LI) {
  const Instruction *Closing = Block.getTerminator();
  SmallVector<Position, 2> Statement = statementRange(Closing);
  if (Statement.empty() || !isa<BranchInst>(Closing) ||
      isFortran(*Block.getParent()))
    return std::nullopt;
  BasicBlock *Top = Closing->getSuccessor(0);
  // With only the jump leading in, the cycle is a natural loop from its label
  // on.
  const Loop *L = LI.getLoopFor(Top);
  if (L && L->contains(&Block) && (L->getHeader() == Top || !closingBranch(*L)))
    return std::nullopt;
  // A `continue` that leaves a scope keeps its mark, though it leads to a
  // cleanup.
  for (const Loop *Around = LI.getLoopFor(&Block); Around;
       Around = Around->getParentLoop())
    if (statementRange(closingBranch(*Around)) == Statement)
      return std::nullopt;
  if (pred_size(Top) < 2)
    return std::nullopt;
  if (openmp::isUntiedTask(*Block.getParent())) {
    BasicBlock *Body =
        findResumedBody(*Top, cast<BranchInst>(*Closing), Statement);
    return LoopShape{Statement.front(), Statement.back(), Body, true,
                     Body ? "" : WhyUnclear};
  }
  if (!isPotentiallyReachable(Top, &Block))
    return std::nullopt;
  return LoopShape{Statement.front(), Statement.back(), Top, true,
                   "a goto or a switch jumps into its middle"};
}

bool isArtificial(const Loop &L) {
  const BasicBlock &Header = *L.getHeader();
  if (isFortran(*Header.getParent()))
    return handsOutChunks(L);
  if (openmp::isScheduling(L))
    return true;
  // Source variables are still in memory; only the front end's own are not.
  const auto *Carried = dyn_cast<PHINode>(&Header.front());
  return Carried && !closingBranch(L) &&
         !isa<IndirectBrInst>(Header.getTerminator()) &&
         isa<AllocaInst>(Header.getParent()->getEntryBlock().front()) &&
         (Carried->getType()->isPointerTy() ||
          openmp::isOutlined(*Header.getParent()) ||
          any_of(L.blocks(), [](const BasicBlock *Block) {
            return any_of(*Block, IsaPred<AtomicCmpXchgInst>);
          }));
}

} // namespace loopreport
