//===- Guard.cpp - The run-time test that a proof rests on ----------------===//

#include "tools/rewrite/Guard.h"

#include "tools/rewrite/Extents.h"
#include "tools/rewrite/Sizes.h"
#include "tools/rewrite/Subscripts.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// Two vectors share no elements, unless one is a row of the other.
bool differByOwners(const Storage &First, const Storage &Second) {
  return !First.Owner.empty() && !Second.Owner.empty() &&
         First.OwningMember == Second.OwningMember &&
         First.OwnRows == Second.OwnRows;
}

class GuardWriter {
public:
  GuardWriter(const Nest &Loops, Prover &Proof)
      : Loops(Loops), Stepped(withLastSteps(Loops)), Proof(Proof) {}

  void keepApart(size_t First, size_t Second) {
    const Storage &Left = Loops.Arrays[First];
    const Storage &Right = Loops.Arrays[Second];
    if (differByOwners(Left, Right))
      return Result.Conditions.push_back("(const void *)" + Left.Owner +
                                         " != " + Right.Owner);
    if (Left.OwnRows + Right.OwnRows == 1 && !Left.Owner.empty() &&
        !Right.Owner.empty() && !Left.OwningMember && !Right.OwningMember) {
      // The plain vector must not be one of the other's rows.
      const Storage &Rows = Left.OwnRows ? Left : Right;
      std::string Size = Rows.Address;
      Size.replace(Size.rfind("data"), 4, "size");
      std::string Cast = "(" + Loops.SizeType + ")";
      return require(Cast + (Left.OwnRows ? Right : Left).Owner + " - " + Cast +
                     Rows.Address + " >= " + Size + " * sizeof *" +
                     Rows.Address);
    }
    if (Left.IsHidden || Right.IsHidden || Left.OwnRows || Right.OwnRows ||
        Left.IsIndirect || Right.IsIndirect)
      throw Refusal("no test can show that `" + Left.Name + "` and `" +
                    Right.Name + "` do not overlap");
    for (const auto &[LeftBegin, LeftEnd] : rangesOf(First))
      for (const auto &[RightBegin, RightEnd] : rangesOf(Second))
        if (!is_contained(Result.Conditions, RightEnd + " <= " + LeftBegin +
                                                 " || " + LeftEnd +
                                                 " <= " + RightBegin))
          require(LeftEnd + " <= " + RightBegin + " || " + RightEnd +
                  " <= " + LeftBegin);
  }

  /// Its rows must follow each other in memory, which takes one pass to test.
  void keepRowsApart(size_t Index) { rangesOf(Index); }

  void keepWithin(const Limit &Bound) {
    Polynomial Most = greatestOf(Stepped, Bound.Value);
    Polynomial Spare = Polynomial(Bound.Greatest) - Most;
    if (isNeverNegative(Stepped, Spare))
      return;
    if (Spare.constant())
      throw Refusal("a subscript or a bound wraps around");
    int64_t Room = Spare.terms().contains({}) ? Spare.terms().at({}) : 0;
    Polynomial Value = Polynomial(Room) - Spare;
    bool IsLeast = all_of(make_second_range(Value.terms()),
                          [](int64_t Times) { return Times < 0; });
    Value = Value * (IsLeast ? -1 : 1);
    SymbolId First = *Value.symbols().begin();
    bool IsVariable = Value == Polynomial::symbol(First);
    // No variable leaves its type.
    if (IsVariable && Room - IsLeast >= Stepped.Symbols[First].Greatest)
      return;
    // A sum of doubles cannot overflow, and is exact near these limits.
    std::string Text = spell(Stepped, Value, "(double)");
    if (!IsVariable && !Text.starts_with("(double)"))
      Text.insert(0, "(double)");
    require(Text + (IsLeast ? " >= " + itostr(-Room) : " <= " + itostr(Room)));
  }

  Guard Result;
  /// What must hold for an address to be taken.
  std::string Exists;

private:
  using Ranges = std::vector<std::pair<std::string, std::string>>;

  void require(const std::string &Condition) {
    if (!is_contained(Result.Conditions, Condition))
      Result.Conditions.push_back(Condition);
  }

  /// `p` for the member `p->n`, if the nest only reads single members of `*p`.
  /// One test then serves them all.
  StringRef holderOf(const Storage &Member) const {
    auto [Holder, Name] = StringRef(Member.Address).rsplit("->");
    if (Name.empty() || !Holder.consume_front("&") || Member.IsFirstElement)
      return "";
    std::string Start = Holder.str() + "->";
    bool HasOthers = any_of(Loops.Arrays, [&](const Storage &Other) {
      StringRef Address = Other.Address;
      return Address.consume_front("&")
                 ? Address.starts_with(Start) && Other.IsWritten
                 : Address.starts_with(Start) && Other.IsWithinObject;
    });
    return HasOthers ? "" : Holder;
  }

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
                ? spell(Stepped, Offset)
                : "(" + spell(Stepped, Offset, "(" + Loops.SizeType + ")") +
                      ")");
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
    std::vector<Extent> Rows =
        extentsOf(Loops, Index, /*OfColumns=*/false, Proof);
    std::vector<Extent> Columns =
        extentsOf(Loops, Index, /*OfColumns=*/true, Proof);
    if (Array.IsHidden || Rows.size() > 1 || Columns.size() > 1 ||
        !usesRow(Proof.model(), Index, Rows[0].Begin) ||
        !usesRow(Proof.model(), Index, Rows[0].End - 1))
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
    Storage Array = Loops.Arrays[Index];
    std::string Holder = holderOf(Array).str();
    auto [Known, IsNew] =
        Declared.try_emplace(Holder.empty() ? Array.Address : "*" + Holder);
    if (!IsNew)
      return Known->second;
    if (Array.HasRowPointers)
      return Known->second = {hullOfRows(Index)};
    std::vector<Extent> Extents =
        extentsOf(Stepped, Index, /*OfColumns=*/false, Proof);
    if (!Holder.empty()) {
      Array.Name = Array.Address = Holder;
      Extents = {{0, 1}};
    }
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
  const Nest Stepped;
  Prover &Proof;
  std::map<std::string, Ranges> Declared;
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
  for (const std::string &Line : Test.conjunction(Passes + " = ", ";"))
    Outer.Declarations.push_back(Loops.IndentStep + Line);
  Outer.Declarations.emplace_back("}");
  return Outer;
}

} // namespace

bool mayOverlap(const Storage &First, const Storage &Second) {
  auto Excludes = [](const Storage &Restricted, const Storage &Other) {
    return Restricted.IsRestrict && Restricted.IsParameterPointer &&
           (Other.IsParameterPointer || Other.IsObject);
  };
  return (First.IsWritten || Second.IsWritten) && !First.IsConstant &&
         !Second.IsConstant && !First.Address.empty() &&
         !Second.Address.empty() && !(First.IsObject && Second.IsObject) &&
         !Excludes(First, Second) && !Excludes(Second, First) &&
         (!First.AliasClass || !Second.AliasClass ||
          First.AliasClass == Second.AliasClass);
}

Guard guardFor(const Nest &Original, const Nest &Changed, Prover &Proof,
               const std::set<size_t> *OnlyOf) {
  std::vector<std::pair<size_t, size_t>> Pairs;
  bool NamesElements =
      any_of(Original.Arrays, std::mem_fn(&Storage::HasRowPointers));
  for (auto [First, Left] : enumerate(Original.Arrays))
    for (auto [Second, Right] : enumerate(Original.Arrays))
      if (First < Second && mayOverlap(Left, Right) &&
          (!OnlyOf || OnlyOf->contains(First) || OnlyOf->contains(Second))) {
        Pairs.emplace_back(First, Second);
        NamesElements |= !differByOwners(Left, Right) &&
                         (Left.IsFirstElement || Right.IsFirstElement);
      }
  GuardWriter Writer(Original, Proof);
  for (const Symbol &Step : Original.Symbols)
    if (Step.Value)
      Writer.Result.Conditions.push_back(Step.Text +
                                         " == " + itostr(*Step.Value));
  Writer.Exists = conditionFor(Proof.model(), Changed, NamesElements);
  if (!Writer.Exists.empty())
    Writer.Result.Conditions.push_back(Writer.Exists);
  for (const Limit &Bound : Original.Limits)
    Writer.keepWithin(Bound);
  for (auto [First, Second] : Pairs)
    Writer.keepApart(First, Second);
  for (auto [Index, Array] : enumerate(Original.Arrays))
    if (Array.HasRowPointers && Array.IsWritten && !OnlyOf)
      Writer.keepRowsApart(Index);
  return afterNullTests(Original, Writer.Result);
}

} // namespace loopreport::rewrite
