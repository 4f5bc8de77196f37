//===- LoopParts.cpp - The blocks and lines of a fresh loop ---------------===//

#include "passes/source/LoopParts.h"

#include "passes/facts/Compatibility.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace loopreport {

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

SmallVector<Position, 2> statementRange(const Instruction *Closing) {
  SmallVector<Position, 2> Range;
  if (const MDNode *Id =
          Closing ? Closing->getMetadata(LLVMContext::MD_loop) : nullptr)
    for (const MDOperand &Operand : Id->operands())
      if (const auto *Loc = dyn_cast<DILocation>(Operand))
        Range.push_back(positionOf(Loc));
  return Range;
}

ArrayRef<StringRef> linesOf(const DIFile *File) {
  thread_local std::string Path;
  thread_local std::unique_ptr<MemoryBuffer> Text;
  thread_local SmallVector<StringRef, 0> Lines;
  SmallString<256> Wanted(File->getFilename());
  compat::make_absolute(File->getDirectory(), Wanted);
  if (std::exchange(Path, Wanted.str().str()) != Wanted) {
    Lines.clear();
    if (auto Read = MemoryBuffer::getFile(Path))
      (Text = std::move(*Read))->getBuffer().split(Lines, '\n');
  }
  return Lines;
}

std::pair<StringRef, StringRef> textAround(Position Where) {
  ArrayRef<StringRef> Lines;
  if (Where.Line != 0 && Where.Column != 0)
    Lines = linesOf(Where.File);
  if (Lines.empty() || Where.Line > Lines.size())
    return {};
  StringRef Line = Lines[Where.Line - 1];
  return {Line.take_front(Where.Column - 1), Line.substr(Where.Column - 1)};
}

SmallVector<Position, 2> instructionRange(const Loop &L) {
  const DISubprogram *Scope = L.getHeader()->getParent()->getSubprogram();
  std::optional<Position> First;
  Position Last;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      Position Here = positionOf(I.getDebugLoc());
      // Only an optimized build has lifetime markers.
      if (Here.Line == 0 || Here.File != Scope->getFile() ||
          I.isLifetimeStartOrEnd())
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
  return Block ? positionOf(Block->getTerminator()->getDebugLoc()) : Position();
}

} // namespace loopreport
