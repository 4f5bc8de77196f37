//===- Extents.cpp - The least and greatest values within a nest ----------===//

#include "tools/rewrite/Extents.h"

#include "tools/rewrite/Printer.h"
#include "tools/rewrite/Subscripts.h"
#include "tools/rewrite/Transforms.h"

#include "llvm/ADT/Sequence.h"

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

/// The greatest that \p Value is within the loops and tests \p Around. A
/// test counts only if it is about \p Value itself: it may bring in a size if
/// \p IsEnd, and nothing else.
Polynomial greatestOf(const Nest &Loops, Polynomial Value,
                      ArrayRef<const Node *> Around, bool IsEnd) {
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
        Polynomial Bound = Value + Times * Slack;
        size_t NewTerms = count_if(make_first_range(Bound.terms()),
                                   [&](const Polynomial::Monomial &Factors) {
                                     return !Factors.empty() &&
                                            !Value.terms().contains(Factors);
                                   });
        if (Loops.Symbols[Id].IsCounter && !NumCounters(Times) &&
            rises(Loops, Times) && NumCounters(Bound) < NumCounters(Value) &&
            NewTerms <= (IsEnd ? Times.terms().size() : 0))
          Value = Bound;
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

/// The extent of one access, and what is at least 0 if that runs.
struct Reach : Extent {
  std::vector<Polynomial> Known;
};

void addReaches(const Nest &Loops, size_t Array, bool OfColumns,
                const Nodes &Trees, std::vector<const Node *> Around,
                std::vector<Reach> &Reaches) {
  for (const Node &Tree : Trees) {
    if (!Tree.isLeaf()) {
      Around.push_back(&Tree);
      addReaches(Loops, Array, OfColumns, Tree.Body, Around, Reaches);
      Around.pop_back();
      continue;
    }
    for (const Access &Use : Loops.accessesOf(Tree)) {
      if (Use.Array != Array)
        continue;
      const Polynomial &Offset = OfColumns ? Use.Subscripts[1] : Use.Offset;
      Reach New{{greatestOf(Loops, Offset * -1, Around, false) * -1,
                 greatestOf(Loops, Offset, Around, true) + 1},
                {}};
      for (const Node *Outer : Around)
        append_range(New.Known, constraintsOf(*Outer));
      Reaches.push_back(std::move(New));
    }
  }
}

} // namespace

std::vector<Extent> extentsOf(const Nest &Loops, size_t Array, bool OfColumns,
                              Prover &Proof) {
  std::vector<Reach> Reaches;
  addReaches(Loops, Array, OfColumns, Loops.Tree, {}, Reaches);
  // Each extent holds a group of accesses, and takes in more where it can.
  std::vector<Extent> Extents;
  std::vector<std::vector<const Reach *>> Groups;
  for (const Reach &New : Reaches) {
    auto Join = [&](Extent &Hull, std::vector<const Reach *> &Group) {
      Extent Wider = Hull;
      for (auto [End, Sign] :
           {std::pair(&Extent::Begin, -1), std::pair(&Extent::End, 1)}) {
        auto Covers = [&, End = End, Sign = Sign](const Extent &Outer,
                                                  const Reach *Inner) {
          Polynomial Spare = (Outer.*End - Inner->*End) * Sign;
          return Spare.constant() ? Spare.constant() >= 0
                                  : Proof.implies(Inner->Known, Spare);
        };
        if (Covers(Hull, &New))
          continue;
        if (!all_of(Group, [&](const Reach *Old) { return Covers(New, Old); }))
          return false;
        Wider.*End = New.*End;
      }
      Hull = Wider;
      Group.push_back(&New);
      return true;
    };
    if (none_of(seq(Groups.size()), [&](size_t Index) {
          return Join(Extents[Index], Groups[Index]);
        })) {
      Extents.push_back(New);
      Groups.push_back({&New});
    }
  }
  return Extents;
}

Polynomial greatestOf(const Nest &Loops, const Polynomial &Value) {
  // No two loops of the source share a counter's symbol.
  std::vector<const Node *> All;
  walk(Loops.Tree, [&](const Node &Tree) {
    if (Tree.isLoop())
      All.push_back(&Tree);
  });
  return greatestOf(Loops, Value, All, true);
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
