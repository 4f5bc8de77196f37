//===- Extents.cpp - The least and greatest values within a nest ----------===//

#include "tools/rewrite/Extents.h"

#include "tools/rewrite/Printer.h"
#include "tools/rewrite/Subscripts.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// Whether the guard makes sure that \p Step is at least 0.
bool rises(const Nest &Loops, const Polynomial &Step) {
  auto IsStep = [&](const Polynomial &Value) {
    return isNeverNegative(Loops, Value) ||
           any_of(Loops.Arrays, [&](const Storage &Array) {
             return is_contained(Array.Steps, Value);
           });
  };
  return IsStep(Step) || all_of(Step.terms(), [&](const auto &Term) {
           return Term.second > 0 && IsStep(productOf(Term.first));
         });
}

/// The greatest that \p Value is within the loops and tests \p Around.
Polynomial greatestOf(const Nest &Loops, Polynomial Value,
                      ArrayRef<const Node *> Around) {
  auto NumCounters = [&](const Polynomial &Of) {
    return count_if(Of.symbols(),
                    [&](SymbolId Id) { return Loops.Symbols[Id].IsCounter; });
  };
  for (const Node *Tree : reverse(Around)) {
    // Under `if (x + k < n)`, the greatest `x + k` is `n - 1`.
    for (const Polynomial &Slack : Tree->Conditions)
      for (SymbolId Id : Slack.symbols()) {
        Polynomial Times =
            coefficientOf(Value, Id) * coefficientOf(Slack, Id) * -1;
        if (Loops.Symbols[Id].IsCounter && !NumCounters(Times) &&
            rises(Loops, Times) &&
            NumCounters(Value + Times * Slack) < NumCounters(Value))
          Value = Value + Times * Slack;
      }
    if (!Tree->isLoop())
      continue;
    Polynomial Step = coefficientOf(Value, Tree->Counter);
    bool Rises = rises(Loops, Step);
    if (Step.symbols().contains(Tree->Counter) ||
        (!Rises && !rises(Loops, Step * -1)))
      throw Refusal("the direction in which `" +
                    Loops.Symbols[Tree->Counter].Text +
                    "` moves a subscript is not known");
    Value = substitute(Value, Tree->Counter,
                       Rises ? Tree->Upper[0] - 1 : Tree->Lower[0]);
  }
  return Value;
}

void addExtents(const Nest &Loops, size_t Array, bool OfColumns,
                const Nodes &Trees, std::vector<const Node *> Around,
                std::vector<Extent> &Extents) {
  for (const Node &Tree : Trees) {
    if (!Tree.isLeaf()) {
      Around.push_back(&Tree);
      addExtents(Loops, Array, OfColumns, Tree.Body, Around, Extents);
      Around.pop_back();
      continue;
    }
    for (const Access &Use : Loops.accessesOf(Tree)) {
      if (Use.Array != Array)
        continue;
      const Polynomial &Offset = OfColumns ? Use.Subscripts[1] : Use.Offset;
      Extent New{greatestOf(Loops, Offset * -1, Around) * -1,
                 greatestOf(Loops, Offset, Around) + 1};
      auto Near = find_if(Extents, [&](const Extent &Known) {
        return (Known.Begin - New.Begin).constant() &&
               (Known.End - New.End).constant();
      });
      if (Near == Extents.end()) {
        Extents.push_back(New);
        continue;
      }
      if ((New.Begin - Near->Begin).constant() < 0)
        Near->Begin = New.Begin;
      if ((New.End - Near->End).constant() > 0)
        Near->End = New.End;
    }
  }
}

} // namespace

std::vector<Extent> extentsOf(const Nest &Loops, size_t Array, bool OfColumns) {
  std::vector<Extent> Extents;
  addExtents(Loops, Array, OfColumns, Loops.Tree, {}, Extents);
  return Extents;
}

Polynomial greatestOf(const Nest &Loops, const Polynomial &Value) {
  // No two loops of the source share a counter's symbol.
  std::vector<const Node *> All;
  walk(Loops.Tree, [&](const Node &Tree) {
    if (Tree.isLoop())
      All.push_back(&Tree);
  });
  return greatestOf(Loops, Value, All);
}

Nest withLastSteps(Nest Loops) {
  walk(Loops.Tree, [&](Node &Loop) {
    if (Loop.Step == 1 || hasCounter(Loops, Loop.Lower[0]) ||
        hasCounter(Loops, Loop.Upper[0]))
      return;
    std::string Step = itostr(Loop.Step);
    Polynomial Span = Loop.Upper[0] - Loop.Lower[0] - 1;
    Polynomial Steps = Polynomial::symbol(Loops.Symbols.size());
    Loops.Symbols.push_back(
        {"((" + spell(Loops, Span, "(long)") + ") / " + Step + ")", "long"});
    Loop.Upper = {Loop.Lower[0] + Steps * Loop.Step + 1};
  });
  return Loops;
}

} // namespace loopreport::rewrite
