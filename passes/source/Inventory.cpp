//===- Inventory.cpp - The source loops of a module -----------------------===//

#include "passes/source/Inventory.h"

#include "passes/source/LoopShape.h"

using namespace llvm;

namespace loopreport {

std::vector<FoundLoop> Inventory::add(const Function &F, const LoopInfo &LI,
                                      const DominatorTree &DT) {
  DenseMap<const BasicBlock *, unsigned> Layout;
  for (auto [Index, Block] : enumerate(F))
    Layout[&Block] = Index;
  auto InLayoutOrder = [&](auto Siblings) {
    SmallVector<const Loop *> Sorted(Siblings.begin(), Siblings.end());
    sort(Sorted, [&](const Loop *A, const Loop *B) {
      return Layout[A->getHeader()] < Layout[B->getHeader()];
    });
    return Sorted;
  };

  std::vector<FoundLoop> Found;
  std::map<Position, unsigned> Repeats;
  auto Visit = [&](auto &Self, const Loop &L,
                   const SourceLoop *Parent) -> void {
    if (!isArtificial(L)) {
      LoopShape Shape = readShape(L, DT);
      unsigned Repeat = Repeats[Shape.Begin]++;
      SourceLoop *&Source = ByStatement[{Shape.Begin, Repeat}];
      if (!Source)
        Source = &Loops.emplace_back(
            SourceLoop{Shape.Begin, Shape.End, Repeat,
                       static_cast<unsigned>(Found.size() + 1), Parent,
                       F.getName().str()});
      Source->Defined |= !F.hasAvailableExternallyLinkage();
      Found.push_back({Source, &L, Shape.Body});
      Parent = Source;
    }
    // Inner loops come later, and so win a position that both have.
    for (const BasicBlock *Block : L.blocks())
      if (Parent && LI.getLoopFor(Block) == &L)
        for (const Instruction &I : *Block)
          if (Position Where = Position::of(I.getDebugLoc()); Where.Line != 0)
            ByInstruction[Where] = Parent;
    for (const Loop *Inner : InLayoutOrder(L.getSubLoops()))
      Self(Self, *Inner, Parent);
  };
  for (const Loop *L : InLayoutOrder(LI.getTopLevelLoops()))
    Visit(Visit, *L, nullptr);
  return Found;
}

const SourceLoop *Inventory::loopAt(Position Where) const {
  auto Found = ByInstruction.find(Where);
  return Found == ByInstruction.end() ? nullptr : Found->second;
}

} // namespace loopreport
