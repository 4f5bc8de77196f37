//===- LoopParts.cpp - The blocks and lines of a fresh loop ---------------===//

#include "passes/source/LoopParts.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace loopreport {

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
      Last = Last.File ? std::max(Last, Here) : Here;
    }
  if (!First)
    return {{Scope->getFile(), Scope->getLine(), 0}};
  return {*First, Last};
}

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

bool callsOpenMP(const BasicBlock &Block, StringRef Prefix) {
  return any_of(Block, [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && Call->getCalledOperand()->getName().starts_with(Prefix);
  });
}

Position positionOf(const BasicBlock *Block) {
  return Block ? Position::of(Block->getTerminator()->getDebugLoc())
               : Position();
}

} // namespace loopreport
