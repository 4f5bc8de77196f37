//===- Guard.cpp - The run-time test that a proof rests on ----------------===//

#include "tools/rewrite/Guard.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// From the first subscript of an array that may be used, to after the last.
struct Extent {
  Polynomial Begin;
  Polynomial End;
};

/// Whether the guard makes sure that \p Step is at least 0.
bool rises(const Polynomial &Step, ArrayRef<Polynomial> Steps) {
  return is_contained(Steps, Step) ||
         all_of(Step.terms(), [&](const auto &Term) {
           return Term.second > 0 && is_contained(Steps, productOf(Term.first));
         });
}

/// The greatest value of \p Offset times \p Sign, within \p Around.
Polynomial extremeOf(Polynomial Offset, const Storage &Array,
                     ArrayRef<const Node *> Around, int Sign) {
  for (const Node *Loop : reverse(Around)) {
    Polynomial Step = coefficientOf(Offset, Loop->Counter) * Sign;
    bool Rises = rises(Step, Array.Steps);
    if (!Rises && !rises(Step * -1, Array.Steps))
      throw Refusal("the direction in which `" + Array.Name +
                    "` is walked is not known");
    Offset = substitute(Offset, Loop->Counter,
                        Rises ? Loop->Upper[0] - 1 : Loop->Lower[0]);
  }
  return Offset;
}

void addExtents(const Nest &Loops, size_t Array, bool OfColumns,
                const Nodes &Trees, std::vector<const Node *> Around,
                std::vector<Extent> &Extents) {
  for (const Node &Tree : Trees) {
    if (Tree.isLoop()) {
      Around.push_back(&Tree);
      addExtents(Loops, Array, OfColumns, Tree.Body, Around, Extents);
      Around.pop_back();
      continue;
    }
    for (const Access &Use : Loops.accessesOf(Tree)) {
      if (Use.Array != Array)
        continue;
      const Polynomial &Offset = OfColumns ? Use.Subscripts[1] : Use.Offset;
      Extent New{extremeOf(Offset, Loops.Arrays[Array], Around, -1),
                 extremeOf(Offset, Loops.Arrays[Array], Around, 1) + 1};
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

bool mayOverlap(const Storage &First, const Storage &Second) {
  auto Excludes = [](const Storage &Restricted, const Storage &Other) {
    return Restricted.IsRestrict && Restricted.IsParameterPointer &&
           (Other.IsParameterPointer || Other.IsObject);
  };
  return (First.IsWritten || Second.IsWritten) && !First.Address.empty() &&
         !Second.Address.empty() && !(First.IsObject && Second.IsObject) &&
         !Excludes(First, Second) && !Excludes(Second, First) &&
         (!First.AliasClass || !Second.AliasClass ||
          First.AliasClass == Second.AliasClass);
}

/// Two vectors share no elements, unless one is a row of the other.
bool differByOwners(const Storage &First, const Storage &Second) {
  return !First.Owner.empty() && !Second.Owner.empty() &&
         First.OwningMember == Second.OwningMember &&
         First.HasOwnRows == Second.HasOwnRows;
}

class GuardWriter {
public:
  GuardWriter(const Nest &Loops, Prover &Proof) : Loops(Loops), Proof(Proof) {}

  void keepApart(size_t First, size_t Second) {
    const Storage &Left = Loops.Arrays[First];
    const Storage &Right = Loops.Arrays[Second];
    if (differByOwners(Left, Right))
      return Result.Conditions.push_back("(const void *)" + Left.Owner +
                                         " != " + Right.Owner);
    if (Left.IsHidden || Right.IsHidden || Left.HasOwnRows || Right.HasOwnRows)
      throw Refusal("no test can show that `" + Left.Name + "` and `" +
                    Right.Name + "` do not overlap");
    for (const auto &[LeftBegin, LeftEnd] : rangesOf(First))
      for (const auto &[RightBegin, RightEnd] : rangesOf(Second))
        Result.Conditions.push_back(LeftEnd + " <= " + RightBegin + " || " +
                                    RightEnd + " <= " + LeftBegin);
  }

  /// Its rows must follow each other in memory, which takes one pass to test.
  void keepRowsApart(size_t Index) { rangesOf(Index); }

  Guard Result;
  /// What must hold for an address to be taken.
  std::string Exists;

private:
  using Ranges = std::vector<std::pair<std::string, std::string>>;

  std::string addressOf(const Storage &Array, const Polynomial &Offset,
                        const std::string &Start) const {
    if (Offset == 0)
      return Start;
    StringRef Address = Array.Address;
    std::string Size = Address.consume_front("&") ? "sizeof " + Address.str()
                                                  : "sizeof *" + Array.Address;
    if (Offset == 1)
      return Start + " + " + Size;
    bool IsProduct =
        Offset.terms().size() == 1 && Offset.terms().begin()->second > 0;
    return Start + " + " + Size + " * " +
           (IsProduct
                ? spell(Loops, Offset)
                : "(" + spell(Loops, Offset, "(" + Loops.SizeType + ")") + ")");
  }

  std::vector<Extent> extentsOf(size_t Index, bool OfColumns) const {
    std::vector<Extent> Extents;
    addExtents(Loops, Index, OfColumns, Loops.Tree, {}, Extents);
    return Extents;
  }

  Ranges::value_type newRange(const Storage &Array) {
    std::string Name = Array.identifier();
    for (size_t Number = 2; !Names.insert(Name).second; ++Number)
      Name = Array.identifier() + utostr(Number);
    return {Loops.freshName(Name + "_from"), Loops.freshName(Name + "_to")};
  }

  /// Declares the range of addresses that holds all the rows.
  Ranges::value_type hullOfRows(size_t Index) {
    const Storage &Array = Loops.Arrays[Index];
    std::vector<Extent> Rows = extentsOf(Index, /*OfColumns=*/false);
    std::vector<Extent> Columns = extentsOf(Index, /*OfColumns=*/true);
    if (Array.IsHidden || Rows.size() > 1 || Columns.size() > 1 ||
        !Proof.usesRow(Index, Rows[0].Begin) ||
        !Proof.usesRow(Index, Rows[0].End - 1))
      throw Refusal("no test can show that the rows of `" + Array.Name +
                    "` do not overlap");
    auto [From, To] = newRange(Array);
    std::string Ordered =
        Loops.freshName(From.substr(0, From.rfind("from")) + "ordered");
    std::string Row = Loops.freshName("row");
    std::string First = Loops.freshName("first");
    std::string Last = Loops.freshName("last");
    Storage OneRow{"", Array.Address + "[" + Row + "]", ""};
    const std::string &Size = Loops.SizeType;
    auto Add = [&](unsigned Depth, const std::string &Line) {
      Result.Declarations.push_back((Depth ? Loops.IndentStep : "") + Line);
    };
    Add(0, Size + " " + From + " = (" + Size + ")-1, " + To + " = 0;");
    if (Array.IsWritten) {
      Add(0, "int " + Ordered + " = 1;");
      Result.Conditions.push_back(Ordered);
    }
    Add(0, "for (long " + Row + " = " + spell(Loops, Rows[0].Begin) + "; " +
               (Exists.empty() ? "" : "(" + Exists + ") && ") + Row +
               " < (long)(" + spell(Loops, Rows[0].End) + "); ++" + Row +
               ") {");
    Add(1, "const " + Size + " " + First + " = " +
               addressOf(OneRow, Columns[0].Begin,
                         "(" + Size + ")" + OneRow.Address) +
               ";");
    Add(1, "const " + Size + " " + Last + " = " +
               addressOf(OneRow, Columns[0].End - Columns[0].Begin, First) +
               ";");
    if (Array.IsWritten)
      Add(1, Ordered + " &= " + First + " >= " + To + ";");
    Add(1, From + " = " + First + " < " + From + " ? " + First + " : " + From +
               ";");
    Add(1, To + " = " + Last + " > " + To + " ? " + Last + " : " + To + ";");
    Add(0, "}");
    return {From, To};
  }

  /// The names of the variables that hold its extents' addresses.
  const Ranges &rangesOf(size_t Index) {
    auto [Known, IsNew] = Declared.try_emplace(Index);
    const Storage &Array = Loops.Arrays[Index];
    if (!IsNew)
      return Known->second;
    if (Array.HasRowPointers)
      return Known->second = {hullOfRows(Index)};
    std::vector<Extent> Extents = extentsOf(Index, /*OfColumns=*/false);
    std::string Start = "(" + Loops.SizeType + ")" + Array.Address;
    if (Array.IsFirstElement && !Exists.empty())
      Start = "(" + Exists + " ? " + Start + " : 0)";
    for (const auto &[Begin, End] : Extents) {
      const auto &[From, To] = Known->second.emplace_back(newRange(Array));
      for (const std::string &Definition :
           {From + " = " + addressOf(Array, Begin, Start),
            To + " = " + addressOf(Array, End - Begin, From)})
        Result.Declarations.push_back("const " + Loops.SizeType + " " +
                                      Definition + ";");
    }
    return Known->second;
  }

  const Nest &Loops;
  Prover &Proof;
  std::map<size_t, Ranges> Declared;
  std::set<std::string> Names;
};

/// Makes \p Test read nothing until it has found no null pointer.
Guard afterNullTests(const Nest &Loops, Guard Test) {
  if (Loops.MayBeNull.empty())
    return Test;
  std::string NotNull = join(Loops.MayBeNull, " && ");
  if (Test.Declarations.empty()) {
    Test.Conditions.insert(Test.Conditions.begin(), NotNull);
    return Test;
  }
  std::string Passes = Loops.freshName("passes");
  Guard Outer;
  Outer.Conditions = {Passes};
  Outer.Declarations = {"int " + Passes + " = 0;", "if (" + NotNull + ") {"};
  for (const std::string &Line : Test.Declarations)
    Outer.Declarations.push_back(Loops.IndentStep + Line);
  for (auto [Index, Condition] : enumerate(Test.Conditions))
    Outer.Declarations.push_back(
        Loops.IndentStep + (Index ? "    (" : Passes + " = (") + Condition +
        (Index + 1 == Test.Conditions.size() ? ");" : ") &&"));
  if (Test.Conditions.empty())
    Outer.Declarations.push_back(Loops.IndentStep + Passes + " = 1;");
  Outer.Declarations.emplace_back("}");
  return Outer;
}

} // namespace

Guard guardFor(const Nest &Original, const Nest &Changed, Prover &Proof) {
  std::vector<std::pair<size_t, size_t>> Pairs;
  bool NamesElements =
      any_of(Original.Arrays, std::mem_fn(&Storage::HasRowPointers));
  for (auto [First, Left] : enumerate(Original.Arrays))
    for (auto [Second, Right] : enumerate(Original.Arrays))
      if (First < Second && mayOverlap(Left, Right)) {
        Pairs.emplace_back(First, Second);
        NamesElements |= !differByOwners(Left, Right) &&
                         (Left.IsFirstElement || Right.IsFirstElement);
      }
  GuardWriter Writer(Original, Proof);
  Writer.Exists = Proof.conditionFor(Changed, NamesElements);
  if (!Writer.Exists.empty())
    Writer.Result.Conditions.push_back(Writer.Exists);
  for (auto [First, Second] : Pairs)
    Writer.keepApart(First, Second);
  for (auto [Index, Array] : enumerate(Original.Arrays))
    if (Array.HasRowPointers && Array.IsWritten)
      Writer.keepRowsApart(Index);
  return afterNullTests(Original, Writer.Result);
}

} // namespace loopreport::rewrite
