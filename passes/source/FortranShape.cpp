//===- FortranShape.cpp - Reading a loop from Flang's IR ------------------===//

#include "passes/source/FortranShape.h"

#include "passes/source/LoopParts.h"

#include "llvm/IR/Instructions.h"

#include <set>

using namespace llvm;

namespace loopreport {
namespace {

Position firstPosition(const BasicBlock &Block) {
  for (const Instruction &I : Block)
    if (Position Here = Position::of(I.getDebugLoc()); Here.Line != 0)
      return Here;
  return {};
}

} // namespace

bool isFortran(const Function &F) {
  const DISubprogram *Scope = F.getSubprogram();
  return Scope && Scope->getUnit() &&
         Scope->getUnit()->getProducer().contains("flang");
}

LoopShape readFortranShape(const Loop &L, const DominatorTree &DT) {
  BasicBlock *Header = L.getHeader();
  Position Top = firstPosition(*Header);
  if (Top.Line == 0)
    Top = instructionRange(L).front();
  LoopShape Shape{Top, std::max(Top, instructionRange(L).back()), Header, true};

  // A `do` without a test shows only in the branches back, which are its own.
  SmallVector<BasicBlock *> Latches;
  L.getLoopLatches(Latches);
  std::set<Position> Earlier;
  for (const BasicBlock *Each : Latches)
    if (Position Back = positionOf(Each);
        Back.Line != 0 && Back.File == Top.File && Back < Top)
      Earlier.insert(Back);

  SmallVector<BasicBlock *> Spine = spine(L, DT);
  for (const BasicBlock *Block : Spine) {
    const auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    if (Earlier.empty() && Test && Test->isConditional() &&
        positionOf(Block) == Top && L.contains(Test->getSuccessor(0)) &&
        !L.contains(Test->getSuccessor(1))) {
      Shape.Body = Test->getSuccessor(0);
      return Shape;
    }
  }

  if (!Earlier.empty())
    Shape.Begin = *Earlier.begin();
  // A loop that is the first statement of such a `do` shares its header.
  if (Earlier.size() > 1 ||
      (Latches.size() > 1 && !Spine.empty() && positionOf(Spine.back()) == Top))
    Shape.Body = nullptr;
  return Shape;
}

bool handsOutChunks(const Loop &L) {
  const BasicBlock *Before = L.getLoopPreheader();
  if (L.isInnermost() || !Before)
    return false;
  return callsOpenMP(*L.getHeader(), "__kmpc_dispatch_next") ||
         L.getHeader()->getName().starts_with("omp_dispatch");
}

} // namespace loopreport
