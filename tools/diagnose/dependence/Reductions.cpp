//===- Reductions.cpp - Statements that only accumulate -------------------===//

#include "tools/diagnose/dependence/Reductions.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

bool areSpelledAlike(const Node &Left, const Node &Right) {
  return !Left.Tokens.empty() && spelledAlike(Left.Tokens, Right.Tokens);
}

/// OpenMP's name for a binary operator that may be reordered, or nothing.
StringRef reductionFor(StringRef Operator) {
  for (StringRef Name : {"+", "*", "&", "|", "^"})
    if (Operator == Name)
      return Name;
  return Operator == "-" ? "+" : "";
}

/// The operand of a chain such as `a + x - b` that is spelled as \p Target.
const Node *findFolded(const Node &Chain, const Node &Target,
                       StringRef Reduction) {
  if (areSpelledAlike(Chain, Target))
    return &Chain;
  if (Chain.Kind != NodeKind::Binary || reductionFor(Chain.Text) != Reduction)
    return nullptr;
  const Node *Found = findFolded(Chain.Parts[0], Target, Reduction);
  return Found || Chain.Text == "-"
             ? Found
             : findFolded(Chain.Parts[1], Target, Reduction);
}

} // namespace

StringRef extremumFor(const Node &Test, const Node &Taken, const Node &Kept) {
  if (Test.Kind != NodeKind::Binary ||
      !is_contained<StringRef>({"<", "<=", ">", ">="}, Test.Text))
    return "";
  for (bool Right : {false, true})
    if (areSpelledAlike(Test.Parts[Right], Taken) &&
        areSpelledAlike(Test.Parts[!Right], Kept))
      return (Test.Text[0] == '>') != Right ? "max" : "min";
  return "";
}

void markReduction(const Node &Statement, bool Fortran, ReductionMarks &Marks) {
  const Node *Assignment = &Statement;
  if (Statement.Kind == NodeKind::If) {
    Assignment = &Statement.Parts[1];
    while (Assignment->Kind == NodeKind::Block && Assignment->Parts.size() == 1)
      Assignment = &Assignment->Parts[0];
  }
  if (Assignment->Kind != NodeKind::Assign)
    return;
  const Node &Target = Assignment->Parts[0];
  const Node &Source = Assignment->Parts[1];
  auto Mark = [&](StringRef Operator, ArrayRef<Node> Operands) {
    for (const Node &Operand : Operands)
      if (!Operator.empty() && areSpelledAlike(Operand, Target)) {
        Marks[&Target] = Operator;
        Marks[&Operand] = Operator;
      }
  };
  if (Assignment != &Statement) {
    if (Assignment->Text == "=" && Statement.Parts[2].Kind == NodeKind::Empty)
      Mark(extremumFor(Statement.Parts[0], Source, Target),
           Statement.Parts[0].Parts);
  } else if (Assignment->Text != "=") {
    Mark(reductionFor(StringRef(Assignment->Text).drop_back()), Target);
  } else if (Source.Kind == NodeKind::Binary) {
    StringRef Operator = reductionFor(Source.Text);
    if (const Node *Folded = findFolded(Source, Target, Operator))
      Mark(Fortran && Operator == "^" ? "" : Operator, *Folded);
  } else if (Source.Kind == NodeKind::Choice) {
    StringRef Operator =
        extremumFor(Source.Parts[0], Source.Parts[1], Source.Parts[2]);
    Mark(Operator, Source.Parts[0].Parts);
    Mark(Operator, Source.Parts);
  } else if (Source.Kind == NodeKind::Call) {
    StringRef Callee = Source.Parts[0].Text;
    for (StringRef Operator : {"min", "max"})
      if (Callee.contains(Operator) && Callee.size() <= strlen("fmaxf"))
        Mark(Operator, Source.Parts);
  }
}

} // namespace loopreport::dependence
