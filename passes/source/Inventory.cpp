//===- Inventory.cpp - The source loops of a module -----------------------===//

#include "passes/source/Inventory.h"

#include "passes/source/FortranShape.h"
#include "passes/source/LoopShape.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"

#include <set>

using namespace llvm;

namespace loopreport {
namespace {

bool isWithin(const BasicBlock &Block, const LoopShape &Shape) {
  return all_of(Block, [&](const Instruction &I) {
    Position Where = positionOf(I.getDebugLoc());
    return Where.Line == 0 || (Where.File == Shape.Begin.File &&
                               Shape.Begin < Where && Where < Shape.End);
  });
}

/// The blocks of \p L's body that lead out of it, such as those before a
/// `break`.
SetVector<const BasicBlock *> waysOut(const Loop &L, const LoopShape &Shape,
                                      const DominatorTree &DT) {
  SetVector<const BasicBlock *> Found;
  auto Leave = [&](const BasicBlock *From) {
    for (const BasicBlock *Next : successors(From))
      if (!L.contains(Next) && DT.dominates(Shape.Body, Next) &&
          isWithin(*Next, Shape))
        Found.insert(Next);
  };
  if (Shape.IsStatement && Shape.Body)
    for_each(L.blocks(), Leave);
  for (size_t Index = 0; Index < Found.size(); ++Index)
    Leave(Found[Index]);
  return Found;
}

/// Numbers the loops of a function that begin at one position.
class Repeats {
public:
  /// Call this for each block, in reverse post-order.
  void pass(const BasicBlock *Block) { Order.try_emplace(Block, Order.size()); }

  /// Flang makes copies of a loop, of which one runs, and so does Clang for
  /// `omp simd if`. There only the loops on the way to \p Header count.
  unsigned number(const BasicBlock *Header, const LoopShape &Shape) {
    auto &Earlier = Numbers[Shape.Begin];
    unsigned Number = Earlier.size();
    // The loops of one macro cannot also end at one token outside it.
    bool Copied = !Ranges.emplace(Shape.Begin, Shape.End).second &&
                  Shape.IsStatement && Shape.Begin != Shape.End;
    if (Number != 0 && (Copied || isFortran(*Header->getParent()))) {
      Number = 0;
      for (const BasicBlock *Block : before(Header))
        if (auto Found = Earlier.find(Block); Found != Earlier.end())
          Number = std::max(Number, Found->second + 1);
    }
    return Earlier[Header] = Number;
  }

private:
  /// The blocks that lead to \p Last without a back edge.
  SetVector<const BasicBlock *> before(const BasicBlock *Last) const {
    SetVector<const BasicBlock *> Found;
    Found.insert(Last);
    for (size_t Index = 0; Index < Found.size(); ++Index)
      for (const BasicBlock *From : predecessors(Found[Index]))
        if (Order.contains(From) && Order.at(From) < Order.at(Found[Index]))
          Found.insert(From);
    return Found;
  }

  DenseMap<const BasicBlock *, unsigned> Order;
  std::map<Position, SmallDenseMap<const BasicBlock *, unsigned>> Numbers;
  std::set<std::pair<Position, Position>> Ranges;
};

/// A label leaves no code, so a loop of gotos that starts with a loop statement
/// would begin at that one's keyword. It gets the line without a column.
void separateGotoLoops(DenseMap<const BasicBlock *, LoopShape> &Shapes) {
  std::set<Position> Keywords;
  for (const LoopShape &Shape : make_second_range(Shapes))
    if (Shape.IsStatement && Shape.Begin != Shape.End)
      Keywords.insert(Shape.Begin);
  for (LoopShape &Shape : make_second_range(Shapes))
    if (!Shape.IsStatement && Keywords.contains(Shape.Begin))
      Shape.Begin.Column = 0;
}

} // namespace

std::vector<FoundLoop> Inventory::add(Function &F, const LoopInfo &LI,
                                      const DominatorTree &DT) {
  DenseMap<const BasicBlock *, LoopShape> Shapes;
  for (BasicBlock &Block : F) {
    if (LI.isLoopHeader(&Block) && !isArtificial(*LI.getLoopFor(&Block)))
      Shapes[&Block] = readShape(*LI.getLoopFor(&Block), DT);
    if (std::optional<LoopShape> Entered = readIrreducible(Block, LI))
      Shapes.try_emplace(Block.getTerminator()->getSuccessor(0), *Entered);
  }
  separateGotoLoops(Shapes);
  DenseMap<const BasicBlock *, unsigned> Ordinals;
  for (const BasicBlock &Block : F)
    if (Shapes.contains(&Block))
      Ordinals.try_emplace(&Block, Ordinals.size() + 1);

  // A loop's header dominates those of the loops in it. They come later, and so
  // take its blocks and positions from it.
  std::vector<FoundLoop> Found;
  Repeats Alike;
  DenseMap<const BasicBlock *, const SourceLoop *> Owners;
  for (BasicBlock *Header : ReversePostOrderTraversal<Function *>(&F)) {
    Alike.pass(Header);
    if (!Shapes.contains(Header))
      continue;
    const LoopShape &Shape = Shapes.at(Header);
    unsigned Repeat = Alike.number(Header, Shape);
    SourceLoop *&Source = ByStatement[{Shape.Begin, Repeat}];
    if (!Source)
      Source = &Loops.emplace_back(
          SourceLoop{Shape.Begin, Shape.End, Repeat, Ordinals[Header],
                     Owners.lookup(Header), F.getName().str()});
    Source->Defined |= !F.hasAvailableExternallyLinkage();
    const Loop *L = LI.isLoopHeader(Header) ? LI.getLoopFor(Header) : nullptr;
    Found.push_back({Source, Header, L, Shape.Body, Shape.WhyUncounted});

    auto Claim = [&](const BasicBlock *Block, bool Leaves) {
      Owners[Block] = Source;
      for (const Instruction &I : *Block)
        if (Position Where = positionOf(I.getDebugLoc()); Where.Line != 0)
          ByInstruction[Where] = {Source, Leaves};
    };
    if (!L) {
      // The code of an irreducible loop is in no IR loop of its own, so it is
      // treated like code on a way out.
      for (const BasicBlock &Block : F)
        if (isWithin(Block, Shape))
          Claim(&Block, true);
      continue;
    }
    for (const BasicBlock *Block : waysOut(*L, Shape, DT))
      Claim(Block, true);
    for (const BasicBlock *Block : L->blocks())
      Claim(Block, false);
  }
  return Found;
}

const SourceLoop *Inventory::adopt(const SourceLoop &Loop,
                                   ArrayRef<std::pair<Position, bool>> Places) {
  SourceLoop *&Source = ByStatement[{Loop.Begin, Loop.Repeat}];
  if (!Source)
    Source = &Loops.emplace_back(Loop);
  for (auto [Where, Leaving] : Places)
    ByInstruction[Where] = {Source, Leaving};
  return Source;
}

Inventory::Membership Inventory::at(Position Where) const {
  auto Found = ByInstruction.find(Where);
  return Found == ByInstruction.end() ? Membership{} : Found->second;
}

} // namespace loopreport
