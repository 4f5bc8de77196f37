//===- InPlace.cpp - Summing where the result goes ------------------------===//

#include "tools/rewrite/InPlace.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

const Node &loopOf(const Nest &Loops, SymbolId Counter) {
  const Node *Found = nullptr;
  walk(Loops.Tree, [&](const Node &Tree) {
    if (Tree.isLoop() && Tree.Counter == Counter)
      Found = &Tree;
  });
  assert(Found && "every counter has its loop");
  return *Found;
}

/// The counter that is the subscript of \p Use, if its loop is like that over
/// \p Lane.
std::optional<SymbolId> laneOf(const Nest &Loops, const Access &Use,
                               SymbolId Lane) {
  if (Use.Index.empty())
    return std::nullopt;
  SymbolId Own = *Use.Offset.symbols().begin();
  auto Shape = [&](SymbolId Counter) {
    const Node &Loop = loopOf(Loops, Counter);
    const Symbol &Name = Loops.Symbols[Counter];
    return std::tie(Name.Text, Name.Type, Loop.Lower, Loop.Upper, Loop.Step);
  };
  return Shape(Own) == Shape(Lane) ? std::optional(Own) : std::nullopt;
}

/// Whether each element of the local array has its own one of \p Result, which
/// \p Last assigns.
bool hasLanes(const Nest &Loops, size_t Local, const Statement &Last,
              const Access &Result) {
  SymbolId Lane = Last.Counters.back();
  return Last.Counters.size() == Loops.Arrays[Local].PrivateTo.size() + 1 &&
         Result.dependsOn(Lane) &&
         all_of(Loops.Statements, [&](const Statement &Code) {
           return Code.OnlyDeclares ||
                  all_of(Code.Accesses, [&](const Access &Use) {
                    return Use.Array != Local ||
                           (laneOf(Loops, Use, Lane) &&
                            (&Code != &Last ||
                             laneOf(Loops, Use, Lane) == Lane));
                  });
         });
}

/// Whether no other local of the nest has the name of one of \p Needs.
bool mayDefineAnywhere(const Nest &Loops, const std::set<size_t> &Needs) {
  return all_of(Needs, [&](size_t Index) {
    const Definition &Needed = Loops.Definitions[Index];
    return std::ranges::count(Loops.Definitions, Needed.Name,
                              &Definition::Name) == 1 &&
           !std::ranges::count(Loops.Arrays, Needed.Name, &Storage::Name) &&
           !std::ranges::count(Loops.Symbols, Needed.Name, &Symbol::Text) &&
           mayDefineAnywhere(Loops, Needed.Needs);
  });
}

void erase(Nest &Loops, const Statement &Code) {
  eraseLeaves(Loops.Tree, [&](const Node &Leaf) {
    return &Loops.Statements[Leaf.Statement] == &Code;
  });
}

bool accumulateInPlace(Nest &Loops, size_t Index) {
  Storage &Local = Loops.Arrays[Index];
  auto IsLocal = [&](const Access &Use) { return Use.Array == Index; };
  auto Uses = [&](const Statement &Code) {
    return any_of(Code.Accesses, IsLocal);
  };
  Statement &First = Loops.Statements[Local.SetBy];
  Statement &Last = *find_if(reverse(Loops.Statements), Uses);
  if (!Last.Assigns || Last.Tests != First.Tests ||
      any_of(Last.Accesses,
             [&](const Access &Use) { return IsLocal(Use) && Use.Writes; }))
    return false;
  Access Result = Last.Accesses[*Last.Assigns];
  size_t ResultUses = 0;
  for (const Statement &Code : Loops.Statements)
    ResultUses +=
        std::ranges::count(Code.Accesses, Result.Array, &Access::Array);
  bool IsArray = !Local.Extents.empty();
  if (!Result.At || Loops.Arrays[Result.Array].Address.empty() ||
      Result.Type != Local.ElementType || ResultUses != 1 ||
      !mayDefineAnywhere(Loops, Result.Needs) ||
      (IsArray ? !hasLanes(Loops, Index, Last, Result)
               : Last.Counters != Local.PrivateTo) ||
      none_of(Loops.Statements, [&](const Statement &Code) {
        return Uses(Code) && Code.Counters.size() > Last.Counters.size();
      }))
    return false;
  std::string Element = Result.Text.starts_with('*') || Result.IsMacro
                            ? "(" + Result.Text + ")"
                            : Result.Text;
  SymbolId Lane = Last.Counters.back();
  for (Statement &Code : make_filter_range(Loops.Statements, Uses)) {
    for (Access &Use : Code.Accesses)
      if (IsLocal(Use) && !Code.OnlyDeclares) {
        if (Use.Text != Element)
          Use.Text += Use.Index;
        Code.respell(Use, Element);
      }
    for (Access &Use : Code.Accesses) {
      if (!IsLocal(Use) || Code.OnlyDeclares)
        continue;
      Polynomial Own = IsArray ? Use.Offset : Polynomial::symbol(Lane);
      // The loop over Lane may be dropped.
      for (Limit &Bound : Loops.Limits)
        Bound.Value = substitute(Bound.Value, Lane, Own);
      Use.Subscripts.clear();
      for (const Polynomial &Subscript : Result.Subscripts)
        Use.Subscripts.push_back(substitute(Subscript, Lane, Own));
      Use.Offset = substitute(Result.Offset, Lane, Own);
      std::tie(Use.Array, Use.Member, Use.Needs) =
          std::tie(Result.Array, Result.Member, Result.Needs);
    }
  }
  Local.PrivateTo.clear();
  if (First.OnlyDeclares)
    erase(Loops, First);
  StringRef Rest =
      StringRef(Last.Text).substr(Result.Text.size()).ltrim(" \t\r\n=");
  if (Rest.rtrim("; ") == Element)
    erase(Loops, Last);
  return true;
}

} // namespace

bool accumulateInPlace(Nest &Loops) {
  bool Found = false;
  for (size_t Index = 0; Index < Loops.Arrays.size(); ++Index)
    Found |= !Loops.Arrays[Index].PrivateTo.empty() &&
             accumulateInPlace(Loops, Index);
  return Found;
}

} // namespace loopreport::rewrite
