//===- Proof.cpp - Showing that a changed nest computes the same ----------===//

#include "tools/rewrite/Proof.h"

#include "tools/rewrite/Subscripts.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

#include <isl/cpp.h>
#include <isl/options.h>

using namespace llvm;

namespace loopreport::rewrite {
namespace {

/// A statement or a copy, with all that is around it, in isl's notation.
struct Leaf {
  const Node *At = nullptr;
  std::vector<std::string> Counters;
  std::vector<std::string> Constraints = {"0 = 0"};
  std::vector<std::string> Time;
  /// For each buffer in scope, how much of Time tells its lifetimes apart.
  std::map<size_t, size_t> Lifetimes;
};

/// Of one of the original's statements, each from its instances.
struct Accesses {
  const Statement *Code;
  isl::map Times;
  std::vector<isl::map> Elements;
};

struct Dependence {
  isl::map Instances;
  std::string Description;
};

std::string tupleOf(ArrayRef<std::string> Values) {
  return "[" + join(Values, ", ") + "]";
}

/// What the header of \p Loop computes, if it may do so in an unsigned type.
std::vector<Polynomial> unsignedValuesOf(const Nest &Loops, const Node &Loop) {
  const Symbol &Counter = Loops.Symbols[Loop.Counter];
  std::vector<Polynomial> Values = Loop.Lower;
  append_range(Values, Loop.Upper);
  if (Counter.TestIsInclusive)
    Values.push_back(Loop.Upper.back() - 1);
  std::set<SymbolId> Symbols;
  for (const Polynomial &Value : Values)
    Symbols.merge(Value.symbols());
  if (!Counter.TestIsUnsigned && none_of(Symbols, [&](SymbolId Id) {
        return Loops.Symbols[Id].IsUnsigned;
      }))
    return {};
  transform(Symbols, std::back_inserter(Values), Polynomial::symbol);
  return Values;
}

/// Owns the context, which must outlive all of isl's objects.
struct Context {
  Context() { isl_options_set_on_error(Isl.get(), ISL_ON_ERROR_CONTINUE); }
  /// Gives the next question a few seconds.
  void startClock() {
    constexpr unsigned long MostOperations = 10'000'000;
    isl_ctx_reset_operations(Isl.get());
    isl_ctx_set_max_operations(Isl.get(), MostOperations);
  }
  ~Context() { isl_ctx_free(Isl.release()); }

  isl::ctx Isl = isl_ctx_alloc();
};

} // namespace

class Prover::Model : public Context {
public:
  Model(const Nest &Original, bool ChecksOrder)
      : Original(Original), ChecksOrder(ChecksOrder),
        Leaves(leavesOf(Original)),
        Instances(scheduleOf(Original, Leaves).domain()) {
    std::vector<Accesses> All;
    All.reserve(Leaves.size());
    for (const Leaf &Code : Leaves)
      All.push_back(accessesOf(Code));
    for (const Accesses &First : All)
      for (const Accesses &Second : All)
        addDependences(First, Second);
  }

  std::string objectionTo(const Nest &Changed) {
    std::vector<Leaf> New = leavesOf(Changed);
    if (New.empty())
      return "its innermost loop never runs";
    isl::union_map Schedule = scheduleOf(Changed, New);
    isl::map NotEarlier = isl::manage(
        isl_map_lex_ge(isl_space_set_alloc(Isl.get(), 0, New[0].Time.size())));
    if (ChecksOrder)
      for (const Dependence &Pair : Dependences)
        if (meets(Pair, Schedule, NotEarlier))
          return Pair.Description;
    if (!Schedule.domain().is_equal(Instances) || !Schedule.is_single_valued())
      return "its iterations could not be put in another order";
    for (size_t Index = 0; Index < Changed.Buffers.size(); ++Index)
      if (ChecksOrder && !isSound(Changed, New, Index))
        return "an element that would be kept in a local is also used another "
               "way";
    return "";
  }

  bool isParallel(const Nest &Changed) {
    std::vector<Leaf> New = leavesOf(Changed);
    isl::union_map Schedule = scheduleOf(Changed, New);
    // The same outermost loop, and another of its iterations.
    isl::map Apart = isl::manage(isl_map_universe(
        isl_space_alloc(Isl.get(), 0, New[0].Time.size(), New[0].Time.size())));
    Apart = isl::manage(
        isl_map_equate(Apart.release(), isl_dim_in, 0, isl_dim_out, 0));
    Apart = Apart.subtract(isl::manage(
        isl_map_equate(Apart.copy(), isl_dim_in, 1, isl_dim_out, 1)));
    return none_of(Dependences, [&](const Dependence &Pair) {
      return meets(Pair, Schedule, Apart);
    });
  }

  bool implies(ArrayRef<Polynomial> Known, const Polynomial &Claim) {
    // Every symbol is a parameter here.
    std::string Text = spell(Claim, nullptr) + " < 0";
    for (const Polynomial &Fact : Known)
      Text += " and " + spell(Fact, nullptr) + " >= 0";
    return parameters(Text).is_empty();
  }

  std::string conditionFor(const Nest &Changed, bool NeedsAllToRun) {
    isl::set Bad = parameters("1 = 0");
    isl::set AllRun = whereAllRun();
    for (const Leaf &Code : Leaves)
      for (const Access &Use : Original.accessesOf(*Code.At))
        Bad = Bad.unite(domainOf(Code, leavesRow(Use)).params());
    // A buffer may be filled only from elements that the original uses too.
    for (const Leaf &Copy : leavesOf(Changed))
      if (Copy.At->Is == Node::Kind::Load) {
        const Access &Use =
            Changed.accessesOf(*Copy.At)[Copy.At->Redirected.begin()->first];
        Bad = Bad.unite(elementsOf(Changed, Copy, Use)
                            .range()
                            .subtract(surelyUsed(Use))
                            .params());
      }
    Bad = Bad.unite(whereBoundsWrap(Changed, Changed.Tree, {}));
    if (NeedsAllToRun)
      Bad = Bad.unite(AllRun.complement());
    if (Bad.is_empty())
      return "";
    isl::set Good = Bad.complement().gist(AllRun).coalesce();
    if (!Good.is_disjoint(Bad))
      Good = Good.intersect(AllRun).coalesce();
    if (Good.intersect(AllRun).is_empty())
      throw Refusal("a subscript leaves its row");
    return inC(Good);
  }

  bool usesRow(size_t Array, const Polynomial &Row) {
    isl::set Used = parameters("1 = 0");
    for (const Leaf &Code : Leaves)
      for (const Access &Use : Original.accessesOf(*Code.At))
        if (Use.Array == Array && !Use.IsConditional)
          Used = Used.unite(
              domainOf(Code, spell(Use.Offset - Row, &Original) + " = 0")
                  .params());
    return whereAllRun().is_subset(Used);
  }

private:
  isl::set whereAllRun() {
    isl::set Sizes = parameters("0 = 0");
    for (const Leaf &Code : Leaves)
      Sizes = Sizes.intersect(domainOf(Code, "0 = 0").params());
    return Sizes;
  }

  /// Whether the times of two instances that depend may be related as in \p
  /// Times.
  static bool meets(const Dependence &Pair, const isl::union_map &Schedule,
                    const isl::map &Times) {
    return !isl::union_map(Pair.Instances)
                .apply_domain(Schedule)
                .apply_range(Schedule)
                .intersect(Times)
                .is_empty();
  }

  /// A product of parameters is a parameter of its own. That forgets some
  /// facts, so it can only fail a proof. The counters are those of \p Loops.
  std::string spell(const Polynomial &Value, const Nest *Loops) {
    std::string Text = "(0";
    for (const auto &[Factors, Coefficient] : Value.terms()) {
      Text += (Coefficient < 0 ? " - " : " + ") + itostr(std::abs(Coefficient));
      if (Factors.empty())
        continue;
      if (Loops && Loops->Symbols[Factors[0]].IsCounter) {
        Text += "*c" + utostr(Factors[0]);
        continue;
      }
      std::string Name = "p";
      for (SymbolId Factor : Factors)
        Name += utostr(Factor) + "_";
      Parameters[Name] = Factors;
      Text += "*" + Name;
    }
    return Text + ")";
  }

  /// Declares the parameters that \p Body names.
  std::string declared(const std::string &Body) const {
    std::vector<std::string> Used;
    copy_if(make_first_range(Parameters), std::back_inserter(Used),
            [&](StringRef Name) { return StringRef(Body).contains(Name); });
    return tupleOf(Used) + " -> { " + Body + " }";
  }

  isl::set parameters(const std::string &Constraints) {
    return isl::set(Isl, declared(" : " + Constraints));
  }

  isl::set domainOf(const Leaf &Code, const std::string &Also) {
    return isl::set(Isl, declared(tupleOf(Code.Counters) + " : " +
                                  join(Code.Constraints, " and ") + " and (" +
                                  Also + ")"));
  }

  /// From the counters around \p Code to \p Target.
  isl::map mapOf(const Leaf &Code, const std::string &Target) {
    return isl::map(Isl, declared(tupleOf(Code.Counters) + " -> " + Target +
                                  " : " + join(Code.Constraints, " and ")));
  }

  void enter(const Nest &Loops, const Node &Loop, Leaf &Here) {
    std::string Counter = "c" + utostr(Loop.Counter);
    Here.Counters.push_back(Counter);
    Here.Time.push_back(Loop.Down ? "-" + Counter : Counter);
    for (const Polynomial &Bound : Loop.Lower)
      Here.Constraints.push_back(Counter + " >= " + spell(Bound, &Loops));
    for (const Polynomial &Bound : Loop.Upper)
      Here.Constraints.push_back(Counter + " < " + spell(Bound, &Loops));
    if (Loop.Step > 1)
      Here.Constraints.push_back("(" + Counter + " - " +
                                 spell(Loop.Lower[0], &Loops) + ") mod " +
                                 itostr(Loop.Step) + " = 0");
  }

  /// The proof's integers go below 0 where C's unsigned ones wrap around. A
  /// bound that has moved outwards may do so though the original never reached
  /// it.
  isl::set whereBoundsWrap(const Nest &Loops, const Nodes &Trees,
                           const Leaf &Around) {
    isl::set Sizes = parameters("1 = 0");
    for (const Node &Tree : Trees) {
      Leaf Within = Around;
      if (Tree.isLoop()) {
        std::string Negative = "1 = 0";
        for (const Polynomial &Value : unsignedValuesOf(Loops, Tree))
          if (!isNeverNegative(Loops, Value))
            Negative += " or " + spell(Value, &Loops) + " < 0";
        Sizes = Sizes.unite(domainOf(Around, Negative).params());
        enter(Loops, Tree, Within);
      }
      Sizes = Sizes.unite(whereBoundsWrap(Loops, Tree.Body, Within))
                  .unite(whereBoundsWrap(Loops, Tree.Else, Within));
    }
    return Sizes;
  }

  void collect(const Nest &Loops, const Nodes &Trees, const Leaf &Around,
               size_t First, std::vector<Leaf> &Found) {
    for (auto [Index, Tree] : enumerate(Trees)) {
      Leaf Here = Around;
      Here.At = &Tree;
      Here.Time.push_back(utostr(First + Index));
      if (Tree.isLoop())
        enter(Loops, Tree, Here);
      for (size_t Local : Tree.Buffers)
        Here.Lifetimes[Local] = Here.Time.size();
      if (Tree.Is == Node::Kind::If) {
        std::string Holds = "0 = 0";
        for (const Polynomial &Condition : Tree.Conditions)
          Holds += " and " + spell(Condition, &Loops) + " >= 0";
        Leaf Otherwise = Here;
        Otherwise.Constraints.push_back("(not (" + Holds + "))");
        collect(Loops, Tree.Else, Otherwise, Tree.Body.size(), Found);
        Here.Constraints.push_back(Holds);
      }
      if (Tree.isLeaf())
        Found.push_back(Here);
      collect(Loops, Tree.Body, Here, 0, Found);
    }
  }

  std::vector<Leaf> leavesOf(const Nest &Loops) {
    std::vector<Leaf> Found;
    collect(Loops, Loops.Tree, {}, 0, Found);
    // All times have one length, with room for the outermost counter.
    size_t Length = 2;
    for (const Leaf &Code : Found)
      Length = std::max(Length, Code.Time.size());
    for (Leaf &Code : Found)
      Code.Time.resize(Length, "0");
    return Found;
  }

  isl::map instanceOf(const Nest &Loops, const Leaf &Code) {
    std::vector<std::string> Counters;
    for (SymbolId Counter : Loops.Statements[Code.At->Statement].Counters)
      Counters.push_back("c" + utostr(Counter));
    return mapOf(Code, "S" + utostr(Code.At->Statement) + tupleOf(Counters));
  }

  isl::map timeOf(const Nest &Loops, const Leaf &Code) {
    return mapOf(Code, tupleOf(Code.Time))
        .apply_domain(instanceOf(Loops, Code));
  }

  isl::union_map scheduleOf(const Nest &Loops, ArrayRef<Leaf> All) {
    auto Schedule = isl::union_map::empty(Isl);
    for (const Leaf &Code : All)
      if (Code.At->Is == Node::Kind::Statement)
        Schedule = Schedule.unite(timeOf(Loops, Code));
    return Schedule;
  }

  std::vector<std::string> subscriptsOf(const Nest &Loops, const Access &Use) {
    std::vector<std::string> Subscripts;
    Subscripts.reserve(Use.Subscripts.size());
    for (const Polynomial &Subscript : Use.Subscripts)
      Subscripts.push_back(spell(Subscript, &Loops));
    return Subscripts;
  }

  isl::map elementsOf(const Nest &Loops, const Leaf &Code, const Access &Use) {
    return mapOf(Code, tupleOf(subscriptsOf(Loops, Use)));
  }

  static bool mayMeet(const Access &First, const Access &Second) {
    return First.Array == Second.Array && First.Member == Second.Member;
  }

  Accesses accessesOf(const Leaf &Code) {
    Accesses Result{
        &Original.Statements[Code.At->Statement], timeOf(Original, Code), {}};
    isl::map Instance = instanceOf(Original, Code);
    for (const Access &Use : Result.Code->Accesses)
      Result.Elements.push_back(
          elementsOf(Original, Code, Use).apply_domain(Instance));
    return Result;
  }

  void addDependences(const Accesses &First, const Accesses &Second) {
    std::optional<isl::map> Earlier;
    size_t Known = Dependences.size();
    for (auto [From, FromElements] : zip(First.Code->Accesses, First.Elements))
      for (auto [To, ToElements] :
           zip(Second.Code->Accesses, Second.Elements)) {
        if (!mayMeet(From, To) || (!From.Writes && !To.Writes))
          continue;
        if (!Earlier)
          Earlier = isl::manage(
              isl_map_lex_lt_map(First.Times.copy(), Second.Times.copy()));
        isl::map Pairs = FromElements.apply_range(ToElements.reverse())
                             .intersect(*Earlier)
                             .coalesce();
        if (Pairs.is_empty() ||
            any_of(drop_begin(Dependences, Known),
                   [&](const Dependence &Other) {
                     return Pairs.is_subset(Other.Instances);
                   }))
          continue;
        auto Quote = [](const Access &Use, const Accesses &In) {
          return "`" + Use.Text + "` at line " + utostr(In.Code->Line);
        };
        Dependences.push_back(
            {Pairs,
             Quote(To, Second) +
                 (To.Writes && (!To.Reads || !From.Writes) ? " overwrites"
                                                           : " reads") +
                 " what " + Quote(From, First) +
                 (From.Writes ? " wrote" : " read") +
                 " in an earlier iteration"});
      }
  }

  /// The elements of that array which the original uses under no test.
  isl::set surelyUsed(const Access &Like) {
    std::optional<isl::set> Used;
    for (const Leaf &Code : Leaves)
      for (const Access &Use : Original.accessesOf(*Code.At))
        if (mayMeet(Use, Like) && !Use.IsConditional) {
          isl::set Elements = elementsOf(Original, Code, Use).range();
          Used = Used ? Used->unite(Elements) : Elements;
        }
    return *Used;
  }

  /// When the subscripts of \p Use are not those of its element.
  std::string leavesRow(const Access &Use) {
    std::string Text = "1 = 0";
    const Storage &Array = Original.Arrays[Use.Array];
    std::vector<std::string> Subscripts = subscriptsOf(Original, Use);
    for (auto [Longer, Shorter, Subscript] :
         zip(Array.Steps, drop_begin(Array.Steps),
             drop_begin(Subscripts, !Subscripts.empty()))) {
      if (!isNeverNegative(Original, Longer))
        Text += " or " + spell(Longer, &Original) + " < 0";
      if (Array.IsWritten)
        Text += " or " + Subscript + " < 0 or " + Subscript +
                " >= " + spell(Longer.divide(Shorter).first, &Original);
    }
    return Text;
  }

  bool isSound(const Nest &Changed, ArrayRef<Leaf> All, size_t Index) {
    const Buffer &Local = Changed.Buffers[Index];
    // Each relates a lifetime and an element to a lifetime and a slot.
    auto Empty = isl::union_map::empty(Isl);
    isl::union_map Loaded = Empty, Stored = Empty, Used = Empty,
                   Written = Empty;
    auto OtherwiseUsed = isl::union_set::empty(Isl);
    isl::union_set OtherwiseWritten = OtherwiseUsed;
    for (const Leaf &Code : All) {
      auto Lifetime = Code.Lifetimes.find(Index);
      if (Lifetime == Code.Lifetimes.end())
        continue;
      for (auto [Number, Use] : enumerate(Changed.accessesOf(*Code.At))) {
        auto Target = Code.At->Redirected.find(Number);
        bool IsRedirected = Target != Code.At->Redirected.end();
        if (Use.Array != Local.Array || Use.Member != Local.Member ||
            (Code.At->Is != Node::Kind::Statement && !IsRedirected))
          continue;
        std::vector<std::string> Element =
            ArrayRef(Code.Time).take_front(Lifetime->second);
        std::vector<std::string> Slot = Element;
        append_range(Element, subscriptsOf(Changed, Use));
        isl::map Elements = mapOf(Code, tupleOf(Element));
        bool Writes = Use.Writes && Code.At->Is != Node::Kind::Load;
        if (!IsRedirected || Target->second != Index) {
          OtherwiseUsed = OtherwiseUsed.unite(Elements.range());
          if (Writes)
            OtherwiseWritten = OtherwiseWritten.unite(Elements.range());
          continue;
        }
        std::string Outside = "1 = 0";
        for (const Buffer::Dimension &Dimension : Local.Dimensions) {
          Slot.push_back(
              spell(Polynomial::symbol(Dimension.Counter) - Dimension.Start,
                    &Changed));
          Outside += " or " + Slot.back() + " < 0 or " + Slot.back() +
                     " >= " + itostr(Dimension.Size);
        }
        if (!domainOf(Code, Outside).is_empty())
          return false;
        isl::map Slots =
            Elements.reverse().apply_range(mapOf(Code, tupleOf(Slot)));
        isl::union_map &Into = Code.At->Is == Node::Kind::Load    ? Loaded
                               : Code.At->Is == Node::Kind::Store ? Stored
                                                                  : Used;
        Into = Into.unite(Slots);
        if (Writes && &Into == &Used)
          Written = Written.unite(Slots);
      }
    }
    if (!Used.is_injective() || !Used.domain().is_disjoint(OtherwiseWritten) ||
        !Written.domain().is_disjoint(OtherwiseUsed) ||
        (!Written.is_empty() && !Used.is_single_valued()))
      return false;
    return !Changed.Arrays[Local.Array].PrivateTo.empty() ||
           (Used.is_subset(Loaded) && Written.is_equal(Stored));
  }

  std::string inC(const isl::set &Condition) {
    isl::ast_build Builder =
        isl::ast_build::from_context(isl::set::universe(Condition.space()));
    std::string Printed = isl::manage(isl_ast_build_expr_from_set(
                                          Builder.get(), Condition.copy()))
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
      auto Parameter = Parameters.find(Word.str());
      if (Parameter == Parameters.end())
        throw Refusal(
            "the sizes for which it could be proved are too hard to test for");
      std::vector<std::string> Factors;
      for (SymbolId Factor : Parameter->second)
        Factors.push_back(Original.Symbols[Factor].Text);
      // isl's arithmetic is signed, and does not overflow.
      bool Widens = Factors.size() > 1 ||
                    Original.Symbols[Parameter->second[0]].IsUnsigned;
      Text += (Widens ? "(long)" : "") + join(Factors, " * ");
    }
    return Text;
  }

  const Nest &Original;
  bool ChecksOrder;
  std::map<std::string, Polynomial::Monomial> Parameters;
  std::vector<Leaf> Leaves;
  isl::union_set Instances;
  std::vector<Dependence> Dependences;
};

Prover::Prover(const Nest &Original, bool ChecksOrder)
    : Self(std::make_unique<Model>(Original, ChecksOrder)) {}
Prover::~Prover() = default;

std::string Prover::objectionTo(const Nest &Changed) {
  Self->startClock();
  std::string Objection = "its proof would take too long";
  try {
    Objection = Self->objectionTo(Changed);
  } catch (const isl::exception &) {
    isl_ctx_reset_error(Self->Isl.get());
  }
  Self->startClock();
  return Objection;
}
bool Prover::usesRow(size_t Array, const Polynomial &Row) {
  return Self->usesRow(Array, Row);
}
bool Prover::isParallel(const Nest &Changed) {
  return Self->isParallel(Changed);
}
bool Prover::implies(ArrayRef<Polynomial> Known, const Polynomial &Claim) {
  return Self->implies(Known, Claim);
}
std::string Prover::conditionFor(const Nest &Changed, bool NeedsAllToRun) {
  return Self->conditionFor(Changed, NeedsAllToRun);
}

} // namespace loopreport::rewrite
