//===- Proof.cpp - Showing that a changed nest computes the same ----------===//

#include "tools/rewrite/Proof.h"

#include "tools/rewrite/Model.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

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

/// Whether C means by \p Trees what the model does: a step counts from the one
/// lower bound, and a `continue` skips no other statement.
bool isPrintable(const Nest &Loops, const Nodes &Trees, bool EndsLoop) {
  return all_of(Trees, [&](const Node &Tree) {
    bool IsLast = EndsLoop && &Tree == &Trees.back();
    if (Tree.Is == Node::Kind::Statement)
      return IsLast || !Loops.Statements[Tree.Statement].Continues;
    IsLast |= Tree.isLoop() && Tree.Role != Node::Level::Single;
    return (Tree.Step == 1 || Tree.Lower.size() == 1) &&
           isPrintable(Loops, Tree.Body, IsLast) &&
           isPrintable(Loops, Tree.Else, IsLast);
  });
}

} // namespace

class Prover::Checker : public Model {
public:
  Checker(const Nest &Original, bool ChecksOrder)
      : Model(Original), ChecksOrder(ChecksOrder),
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
    if (!isPrintable(Changed, Changed.Tree, /*EndsLoop=*/false))
      return "a step or a `continue` would change its meaning";
    if (ChecksOrder)
      for (const Dependence &Pair : Dependences)
        if (meets(Pair, Schedule, NotEarlier))
          return Pair.Description;
    isl::set Sizes =
        Changed.NeedsAllToRun ? whereAllRun() : parameters("0 = 0");
    if (!Schedule.domain().intersect_params(Sizes).is_equal(
            Instances.intersect_params(Sizes)) ||
        !Schedule.is_single_valued())
      return "its iterations could not be put in another order";
    for (size_t Index = 0; Index < Changed.Buffers.size(); ++Index)
      if (ChecksOrder && Changed.Buffers[Index].Total.empty() &&
          !isSound(Changed, New, Index))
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

private:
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
        if (!From.mayMeet(To) || (!From.Writes && !To.Writes))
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

  bool ChecksOrder;
  isl::union_set Instances;
  std::vector<Dependence> Dependences;
};

Prover::Prover(const Nest &Original, bool ChecksOrder)
    : Self(std::make_unique<Checker>(Original, ChecksOrder)) {}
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
bool Prover::isParallel(const Nest &Changed) {
  return Self->isParallel(Changed);
}
bool Prover::implies(ArrayRef<Polynomial> Known, const Polynomial &Claim) {
  return Self->implies(Known, Claim);
}
Model &Prover::model() { return *Self; }

} // namespace loopreport::rewrite
