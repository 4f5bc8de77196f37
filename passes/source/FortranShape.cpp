//===- FortranShape.cpp - Reading a loop from Flang's IR ------------------===//

#include "passes/source/FortranShape.h"

#include "passes/source/LoopParts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace loopreport {
namespace {

Position firstPosition(const BasicBlock &Block) {
  for (const Instruction &I : Block)
    if (Position Here = positionOf(I.getDebugLoc()); Here.Line != 0)
      return Here;
  return {};
}

/// The statement in \p Line, in lower case and without its label, its name, its
/// comment and its spaces.
std::string statementIn(StringRef Line) {
  Line = Line.split('!').first.ltrim(" \t0123456789");
  StringRef Named = Line.drop_while(
      [](char Char) { return isAlnum(Char) || Char == '_' || Char == ' '; });
  std::string Text = (Named.consume_front(":") ? Named : Line).lower();
  erase_if(Text, isSpace);
  return Text;
}

/// Whether the statement at \p Where branches, though it is no loop.
bool choosesAt(Position Where) {
  ArrayRef<StringRef> Lines = linesOf(Where.File);
  if (Where.Line == 0 || Where.Line > Lines.size())
    return false;
  StringRef Line = Lines[Where.Line - 1];
  std::string Text =
      statementIn(Line.substr(Line.take_front(Where.Column).rfind(';') + 1));
  return StringRef(Text).starts_with("if(") ||
         StringRef(Text).starts_with("select");
}

/// Each `do` without a condition that leads straight to \p Top, innermost
/// first.
SmallVector<Position, 1> endlessBefore(Position Top) {
  SmallVector<Position, 1> Found;
  ArrayRef<StringRef> Lines = linesOf(Top.File);
  for (unsigned Line = Top.Line <= Lines.size() ? Top.Line : 0; Line > 0;
       --Line) {
    StringRef Whole = Lines[Line - 1];
    SmallVector<StringRef, 2> Parts;
    Whole.split('!')
        .first.take_front(Line == Top.Line ? Top.Column : Whole.size())
        .split(Parts, ';');
    for (StringRef Part :
         reverse(ArrayRef(Parts).drop_back(Line == Top.Line))) {
      std::string Text = statementIn(Part);
      if (StringRef(Text).rtrim("0123456789") == "do" ||
          Text == "dowhile(.true.)")
        Found.push_back(
            {Top.File, Line,
             static_cast<unsigned>(Part.ltrim().data() - Whole.data() + 1)});
      else if (!Text.empty())
        return Found;
    }
  }
  return Found;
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

  // Only a counted loop has a phi, and an `if` may hold one for its arrays.
  bool MayTest = isa<PHINode>(Header->front()) || !choosesAt(Top);
  bool Merged = false;
  for (const BasicBlock *Block : spine(L, DT)) {
    const auto *Test = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Test || !Test->isConditional() || positionOf(Block) != Top || !MayTest)
      continue;
    if (L.contains(Test->getSuccessor(0)) &&
        !L.contains(Test->getSuccessor(1))) {
      Shape.Body = Test->getSuccessor(0);
      return Shape;
    }
    // The test of a loop whose end leads on within this one.
    Merged |= !L.isLoopExiting(Block) &&
              any_of(predecessors(Header), [&](const BasicBlock *From) {
                return L.contains(From) &&
                       DT.dominates(
                           BasicBlockEdge(Block, Test->getSuccessor(0)), From);
              });
  }

  // A `do` without a condition leaves no code, so a loop that is its first
  // statement can share its header.
  SmallVector<Position, 1> Endless = endlessBefore(Top);
  if (!Endless.empty())
    Shape.Begin = Endless.back();
  if (Merged || Endless.size() > 1)
    Shape.WhyUncounted =
        "it starts with another loop, and the compiler merged the two";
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
