//===- LoopShape.cpp - Reading a loop statement from fresh IR -------------===//

#include "passes/source/LoopShape.h"

#include "passes/source/FortranShape.h"
#include "passes/source/LineTables.h"
#include "passes/source/LoopParts.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace loopreport {
namespace {

/// The last of the branches back to the header that the front end marked as a
/// loop's. Earlier ones are `continue` statements.
const Instruction *closingBranch(const Loop &L) {
  const Instruction *Closing = nullptr;
  for (const BasicBlock *Block : predecessors(L.getHeader())) {
    const Instruction *Branch = Block->getTerminator();
    // Users are listed newest first.
    if (!Closing && L.contains(Block) &&
        Branch->hasMetadata(LLVMContext::MD_loop))
      Closing = Branch;
  }
  return Closing;
}

/// The first and last token of the statement that \p Closing repeats, where the
/// front end gave them.
SmallVector<Position, 2> statementRange(const Instruction *Closing) {
  SmallVector<Position, 2> Range;
  if (const MDNode *Id =
          Closing ? Closing->getMetadata(LLVMContext::MD_loop) : nullptr)
    for (const MDOperand &Operand : Id->operands())
      if (const auto *Loc = dyn_cast<DILocation>(Operand))
        Range.push_back(Position::of(Loc));
  return Range;
}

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

/// Whether \p L is what Clang makes of a loop under an OpenMP pragma: it has an
/// empty block for `continue`, and then steps a counter of its own.
bool isOpenMPLoop(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  const BasicBlock *Continue = Latch ? Latch->getSinglePredecessor() : nullptr;
  return Continue && Continue->size() == 1 && Latch->size() > 1 &&
         (findOptionMDForLoop(&L, "llvm.loop.parallel_accesses") ||
          findOptionMDForLoop(&L, "llvm.loop.vectorize.enable") ||
          any_of(*Latch->getParent(), [](const BasicBlock &Block) {
            return callsOpenMP(Block, "__kmpc_");
          }));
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
  if (Test.getParent() == L.getHeader() && isOpenMPLoop(L))
    return Role::Condition;
  if (!followsFailedCondition(Exit, L))
    return Role::Other;
  // So do `while (c) {...}` and `for (;;) { if (c) {...; continue;} break; }`.
  // In C11 only the first must make progress; elsewhere a `for` has its step.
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
  Position Here = positionOf(Test.getParent());
  // A statement goes unmarked if it repeats only by a `continue` that leaves a
  // scope. Its keyword still comes before all else.
  if (Statement.empty())
    return Here == instructionRange(L).front() &&
           followsFailedCondition(Exit, L);
  if (L.contains(&Exit))
    return Here == Statement.front() && choosesCleanupExit(Exit.front());
  // An OpenMP loop may have it at its `for`, and a range-based one at its
  // colon.
  return Here == Statement.front() ||
         Here == positionOf(L.getLoopPreheader()) ||
         (Here == positionOf(closingBranch(L)->getParent()) &&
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

} // namespace

LoopShape readShape(const Loop &L, const DominatorTree &DT) {
  if (isFortran(*L.getHeader()->getParent()))
    return readFortranShape(L, DT);
  SmallVector<Position, 2> Statement = statementRange(closingBranch(L));
  BasicBlock *Body = findBody(L, DT, Statement);
  SmallVector<Position, 2> Range =
      Statement.empty() ? instructionRange(L) : Statement;
  LoopShape Shape{Range.front(), Range.back(), Body, !Statement.empty()};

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
       Latch->front().isLifetimeStartOrEnd()))
    Shape.Begin = std::min(Shape.Begin, Entering);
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
  if (!isPotentiallyReachable(Top, &Block) || pred_size(Top) < 2)
    return std::nullopt;
  return LoopShape{Statement.front(), Statement.back(), Top, true};
}

bool isArtificial(const Loop &L) {
  const BasicBlock &Header = *L.getHeader();
  if (isFortran(*Header.getParent()))
    return handsOutChunks(L);
  const BasicBlock *Before = L.getLoopPreheader();
  if (!L.isInnermost() &&
      (callsOpenMP(Header, "__kmpc_dispatch_next") ||
       (Before && callsOpenMP(*Before, "__kmpc_for_static_init"))))
    return true;
  // Source variables are still in memory; only the front end's own are not.
  const auto *Element = dyn_cast<PHINode>(&Header.front());
  return Element && Element->getType()->isPointerTy() && !closingBranch(L) &&
         !isa<IndirectBrInst>(Header.getTerminator()) &&
         isa<AllocaInst>(Header.getParent()->getEntryBlock().front());
}

} // namespace loopreport
