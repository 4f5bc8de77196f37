//===- Sizes.cpp - The sizes for which a proof holds ----------------------===//

#include "tools/rewrite/Sizes.h"

#include "tools/rewrite/Model.h"
#include "tools/rewrite/Subscripts.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// What the header of \p Tree computes, if it may do so in an unsigned type.
std::vector<Polynomial> unsignedValuesOf(const Nest &Loops, const Node &Tree) {
  std::vector<Polynomial> Values = Tree.Lower;
  append_range(Values, Tree.Upper);
  bool IsUnsigned = false;
  if (Tree.isLoop()) {
    const Symbol &Counter = Loops.Symbols[Tree.Counter];
    IsUnsigned = Counter.TestIsUnsigned;
    if (Counter.TestIsInclusive && Tree.Role != Node::Level::Single)
      Values.push_back(Tree.Upper.back() - 1);
  }
  // A test is printed with no subtraction, so only its symbols matter.
  std::set<SymbolId> Symbols;
  for (const Polynomial &Value :
       concat<const Polynomial>(Values, Tree.Conditions))
    Symbols.merge(Value.symbols());
  if (!IsUnsigned && none_of(Symbols, [&](SymbolId Id) {
        return Loops.Symbols[Id].IsUnsigned;
      }))
    return {};
  transform(Symbols, std::back_inserter(Values), Polynomial::symbol);
  return Values;
}

/// The proof's integers go below 0 where C's unsigned ones wrap around. A
/// bound that has moved outwards may do so though the original never reached
/// it.
isl::set whereBoundsWrap(Model &Sets, const Nest &Loops, const Nodes &Trees,
                         const Leaf &Around) {
  isl::set Sizes = Sets.parameters("1 = 0");
  for (const Node &Tree : Trees) {
    Leaf Within = Around;
    std::string Negative = "1 = 0";
    for (const Polynomial &Value : unsignedValuesOf(Loops, Tree))
      if (!isNeverNegative(Loops, Value))
        Negative += " or " + Sets.spell(Value, &Loops) + " < 0";
    if (Negative != "1 = 0")
      Sizes = Sizes.unite(Sets.domainOf(Around, Negative).params());
    if (Tree.isLoop())
      Sets.enter(Loops, Tree, Within);
    Leaf Otherwise = Within;
    Within.Constraints.push_back(Sets.allOf(Loops, Tree.Conditions));
    Sizes = Sizes.unite(whereBoundsWrap(Sets, Loops, Tree.Body, Within))
                .unite(whereBoundsWrap(Sets, Loops, Tree.Else, Otherwise));
  }
  return Sizes;
}

/// The elements of that array which the original uses under no test.
isl::set surelyUsed(Model &Sets, const Access &Like) {
  std::optional<isl::set> Used;
  for (const Leaf &Code : Sets.Leaves)
    for (const Access &Use : Sets.Original.accessesOf(*Code.At))
      if (Use.mayMeet(Like) && !Use.IsConditional) {
        isl::set Elements = Sets.elementsOf(Sets.Original, Code, Use).range();
        Used = Used ? Used->unite(Elements) : Elements;
      }
  return *Used;
}

/// When the subscripts of \p Use are not those of its element.
std::string leavesRow(Model &Sets, const Access &Use) {
  std::string Text = "1 = 0";
  const Storage &Array = Sets.Original.Arrays[Use.Array];
  std::vector<std::string> Subscripts = Sets.subscriptsOf(Sets.Original, Use);
  for (auto [Longer, Shorter, Subscript] :
       zip(Array.Steps, drop_begin(Array.Steps),
           drop_begin(Subscripts, !Subscripts.empty()))) {
    // The loops' bounds often show that no factor of a step is negative.
    std::vector<Polynomial> Factors;
    if (Longer.terms().size() == 1)
      transform(Longer.symbols(), std::back_inserter(Factors),
                Polynomial::symbol);
    else
      Factors = {Longer};
    for (const Polynomial &Factor : Factors)
      if (!isNeverNegative(Sets.Original, Factor))
        Text += " or " + Sets.spell(Factor, &Sets.Original) + " < 0";
    if (Array.IsWritten)
      Text += " or " + Subscript + " < 0 or " + Subscript +
              " >= " + Sets.spell(Longer.divide(Shorter).first, &Sets.Original);
  }
  return Text;
}

std::string inC(Model &Sets, const isl::set &Condition) {
  isl::ast_build Builder =
      isl::ast_build::from_context(isl::set::universe(Condition.space()));
  std::string Printed =
      isl::manage(isl_ast_build_expr_from_set(Builder.get(), Condition.copy()))
          .to_C_str();
  std::string Text;
  for (StringRef Rest = Printed; !Rest.empty();) {
    StringRef Word = isAlpha(Rest[0]) ? Rest.take_while(isIdentifierCharacter)
                                      : Rest.take_front();
    Rest = Rest.drop_front(Word.size());
    if (!isAlpha(Word[0])) {
      Text += Word;
      continue;
    }
    auto Parameter = Sets.Parameters.find(Word.str());
    if (Parameter == Sets.Parameters.end())
      throw Refusal(
          "the sizes for which it could be proved are too hard to test for");
    std::vector<std::string> Factors;
    for (SymbolId Factor : Parameter->second)
      Factors.push_back(Sets.Original.Symbols[Factor].Text);
    // isl's arithmetic is signed, and does not overflow.
    bool Widens = Factors.size() > 1 ||
                  Sets.Original.Symbols[Parameter->second[0]].IsUnsigned;
    Text += (Widens ? "(long)" : "") + join(Factors, " * ");
  }
  return Text;
}

} // namespace

std::string conditionFor(Model &Sets, const Nest &Changed, bool NeedsAllToRun) {
  isl::set Bad = Sets.parameters("1 = 0");
  isl::set AllRun = Sets.whereAllRun();
  for (const Leaf &Code : Sets.Leaves)
    for (const Access &Use : Sets.Original.accessesOf(*Code.At))
      Bad = Bad.unite(Sets.domainOf(Code, leavesRow(Sets, Use)).params());
  // A buffer may be filled only from elements that the original uses too.
  for (const Leaf &Copy : Sets.leavesOf(Changed))
    if (Copy.At->Is == Node::Kind::Load) {
      const Access &Use =
          Changed.accessesOf(*Copy.At)[Copy.At->Redirected.begin()->first];
      Bad = Bad.unite(Sets.elementsOf(Changed, Copy, Use)
                          .range()
                          .subtract(surelyUsed(Sets, Use))
                          .params());
    }
  Bad = Bad.unite(whereBoundsWrap(Sets, Changed, Changed.Tree, {}));
  if (NeedsAllToRun || Changed.NeedsAllToRun)
    Bad = Bad.unite(AllRun.complement());
  if (Bad.is_empty())
    return "";
  isl::set Good = Bad.complement().gist(AllRun).coalesce();
  if (!Good.is_disjoint(Bad))
    Good = Good.intersect(AllRun).coalesce();
  if (Good.intersect(AllRun).is_empty())
    throw Refusal("a subscript leaves its row");
  return inC(Sets, Good);
}

bool usesRow(Model &Sets, size_t Array, const Polynomial &Row) {
  isl::set Used = Sets.parameters("1 = 0");
  for (const Leaf &Code : Sets.Leaves)
    for (const Access &Use : Sets.Original.accessesOf(*Code.At))
      if (Use.Array == Array && !Use.IsConditional)
        Used = Used.unite(
            Sets.domainOf(Code,
                          Sets.spell(Use.Offset - Row, &Sets.Original) + " = 0")
                .params());
  return Sets.whereAllRun().is_subset(Used);
}

std::string whenAllRun(Model &Sets) { return inC(Sets, Sets.whereAllRun()); }

} // namespace loopreport::rewrite
