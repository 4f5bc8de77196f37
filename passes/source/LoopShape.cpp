//===- LoopShape.cpp - Reading a loop statement from fresh IR -------------===//

#include "passes/source/LoopShape.h"

#include "passes/source/LineTables.h"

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

/// The first and last token of the statement, where the front end gave them.
SmallVector<Position, 2> statementRange(const Loop &L) {
  SmallVector<Position, 2> Range;
  if (const Instruction *Closing = closingBranch(L))
    for (const MDOperand &Operand :
         Closing->getMetadata(LLVMContext::MD_loop)->operands())
      if (const auto *Loc = dyn_cast<DILocation>(Operand))
        Range.push_back(Position::of(Loc));
  return Range;
}

/// The first and last position of the loop's instructions in its function's
/// own file.
SmallVector<Position, 2> instructionRange(const Loop &L) {
  const DISubprogram *Scope = L.getHeader()->getParent()->getSubprogram();
  std::optional<Position> First;
  Position Last;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      Position Here = Position::of(I.getDebugLoc());
      if (Here.Line == 0 || Here.File != Scope->getFile())
        continue;
      First = std::min(First.value_or(Here), Here);
      Last = First == Here && !Last.File ? Here : std::max(Last, Here);
    }
  if (!First)
    return {{Scope->getFile(), Scope->getLine(), 0}};
  return {*First, Last};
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
  if (choosesCleanupExit(Exit.front()) || Exit.front().isLifetimeStartOrEnd())
    return true;
  return none_of(make_range(Exit.getIterator(), Exit.getParent()->end()),
                 [&](const BasicBlock &Later) { return L.contains(&Later); });
}

/// The blocks that every iteration passes through, from the header on.
SmallVector<BasicBlock *> spine(const Loop &L, const DominatorTree &DT) {
  BasicBlock *Last = nullptr;
  for (BasicBlock *Latch : predecessors(L.getHeader()))
    if (L.contains(Latch))
      Last = Last ? DT.findNearestCommonDominator(Last, Latch) : Latch;
  SmallVector<BasicBlock *> Blocks;
  for (const DomTreeNode *N = DT.getNode(Last); N && L.contains(N->getBlock());
       N = N->getIDom())
    if (none_of(L, [&](const Loop *Inner) {
          return Inner->contains(N->getBlock());
        }))
      Blocks.push_back(N->getBlock());
  std::reverse(Blocks.begin(), Blocks.end());
  return Blocks;
}

/// The branch on the condition of a `for` or `while`, if the loop has one.
const BranchInst *findCondition(const Loop &L, const DominatorTree &DT,
                                ArrayRef<Position> Statement) {
  if (const BasicBlock *Latch = L.getLoopLatch();
      Latch && L.isLoopExiting(Latch) &&
      isa<BranchInst>(Latch->getTerminator()))
    return nullptr;
  const Instruction *Closing = closingBranch(L);
  bool HasLines =
      !isStandIn(L.getHeader()->getParent()->getSubprogram()->getFile());
  if (HasLines && Statement.empty())
    return nullptr;
  // All of a macro's expansion has one position, which then tells nothing.
  bool PositionsTell = HasLines && Statement.front() != Statement.back();

  for (const BasicBlock *Block : spine(L, DT)) {
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional())
      continue;
    const BasicBlock *Body = Branch->getSuccessor(0);
    const BasicBlock *Exit = Branch->getSuccessor(1);
    if (!L.contains(Body) || !Body->getSinglePredecessor())
      continue;
    if (!PositionsTell) {
      if (followsFailedCondition(*Exit, L))
        return Branch;
      continue;
    }
    // A range-based `for` has both its branches at the colon.
    Position Here = Position::of(Branch->getDebugLoc());
    bool AtStatement =
        Here == Statement.front() ||
        (!L.contains(Exit) && Here == Position::of(Closing->getDebugLoc()) &&
         followsFailedCondition(*Exit, L));
    if (AtStatement && (!L.contains(Exit) || choosesCleanupExit(Exit->front())))
      return Branch;
  }
  return nullptr;
}

} // namespace

LoopShape readShape(const Loop &L, const DominatorTree &DT) {
  SmallVector<Position, 2> Statement = statementRange(L);
  const BranchInst *Condition = findCondition(L, DT, Statement);
  SmallVector<Position, 2> Range =
      Statement.empty() ? instructionRange(L) : Statement;
  return {Range.front(), Range.back(),
          Condition ? Condition->getSuccessor(0) : L.getHeader()};
}

bool isArtificial(const Loop &L) {
  const BasicBlock *Header = L.getHeader();
  const Function &F = *Header->getParent();
  SmallVector<Position, 2> Statement = statementRange(L);
  if (Statement.empty()) {
    // Source variables are still in memory; only the front end's own are not.
    const auto *Element = dyn_cast<PHINode>(&Header->front());
    return Element && Element->getType()->isPointerTy() &&
           isa<AllocaInst>(F.getEntryBlock().front());
  }
  if (L.getSubLoops().size() != 1 ||
      statementRange(*L.getSubLoops().front()) != Statement)
    return false;
  // Nested loops of one macro share their range too, but have no extent.
  return Statement.front() != Statement.back();
}

} // namespace loopreport
