//===- Reordering.cpp - Advice that changes the order of iterations -------===//

#include "tools/diagnose/Reordering.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::dependence::LoopAnalysis;
using loopreport::dependence::Ruling;

namespace loopreport::diagnose {
namespace {

Ruling unreadSource() { return {"its source could not be read", true}; }

/// A call in the machine code of \p Nest that its source does not account for,
/// as one from an overloaded operator or from a macro of an unseen header.
std::optional<std::string> hiddenCall(const RuleContext &C, const Loop &Nest,
                                      const LoopAnalysis &Source) {
  if (Nest.Code && Nest.Code->Machine)
    for (const machine::Call &Call : Nest.Code->Machine->Calls)
      if (std::string Name = calleeName(Call.Callee);
          mayHaveEffects(Name) &&
          none_of(Source.effects().KnownCallees.keys(), [&](StringRef Known) {
            StringRef Last = StringRef(Name).rtrim('_');
            return Last.consume_back(Known) &&
                   (Last.empty() || Last.ends_with("::") ||
                    Last.ends_with("_"));
          }))
        return Name;
  ArrayRef<const Loop *> Children =
      &Nest == &C.Loop
          ? C.Children
          : ArrayRef(C.In.Children[&Nest - C.In.Whole.Loops.data()]);
  for (const Loop *Inner : Children)
    if (std::optional<std::string> Name = hiddenCall(C, *Inner, Source))
      return Name;
  return std::nullopt;
}

/// \p BySource, unless the machine code of \p Nest or the run contradicts it.
Ruling confirmed(const RuleContext &C, const Loop &Nest,
                 const LoopAnalysis &Source, Ruling BySource) {
  if (!BySource.Objection.empty())
    return BySource;
  if (std::optional<std::string> Name = hiddenCall(C, Nest, Source))
    return {"its call " +
            (Name->empty() ? "through a pointer" : "of `" + *Name + "`") +
            " may rely on the order of the iterations"};
  if (C.In.Overlapping.contains(C.Loop.Function) && !Source.worksInPlace())
    return {"the run showed that the function's arrays overlap"};
  return BySource;
}

Ruling mayVectorize(const RuleContext &C, bool WithClauses) {
  if (!C.source())
    return unreadSource();
  Ruling Verdict =
      confirmed(C, C.Loop, *C.source(), C.source()->vectorize(WithClauses));
  if (Verdict.isLegal() && any_of(C.Loop.Remarks, [](const Remark &Remark) {
        return StringRef(Remark.Message).contains("Backward loop");
      }))
    return {"the compiler has found a dependence between its iterations"};
  return Verdict;
}

/// Whether the loop at \p Outer adds up floating-point numbers in the elements
/// that this one walks. As the innermost, it would wait for each addition.
bool sumsAlong(const RuleContext &C, const Location &Outer) {
  return C.addsFloats() && any_of(C.Code.Streams, [&](const Stream &Walked) {
           return Walked.Stores && Walked.Kind == facts::StreamKind::Unit &&
                  any_of(Walked.OuterSteps, [&](const auto &Step) {
                    return Step.Loop.Line == Outer.Line && Step.Bytes == 0U;
                  });
         });
}

/// The stream that an interchange would help most, legal or not.
const Stream *mendable(const RuleContext &C) {
  std::map<uint32_t, uint32_t> MendedByLine;
  for (const Stream &Strided : C.Code.strided())
    if (Strided.UnitIn)
      ++MendedByLine[Strided.UnitIn->Line];
  const Stream *Best = nullptr;
  for (const Stream &Strided : C.Code.strided())
    if (Strided.UnitIn && Strided.Spoils < MendedByLine[Strided.UnitIn->Line] &&
        !sumsAlong(C, *Strided.UnitIn) &&
        (!Best || Strided.UnitIn->Line > Best->UnitIn->Line))
      Best = &Strided;
  return Best;
}

/// Whether the source shows the loop around this one to be a better innermost
/// loop than that at \p Outer. Machine code may show two columns of one array
/// as one stream.
bool hasBetterParent(const RuleContext &C, const Location &Outer) {
  const Loop *Parent = C.parentOf(C.Loop);
  return Parent && Parent->Where.Line > Outer.Line && !C.Loop.Described &&
         !columnAdvice(C).empty();
}

/// Whether an OpenMP directive stands before a loop from \p Outer to this one.
bool hasDirective(const RuleContext &C, const Location &Outer) {
  ArrayRef<StringRef> Lines =
      C.In.Text.lines(Outer.File).take_front(C.Loop.Where.Line);
  size_t First = std::min<size_t>(std::max(Outer.Line, 2U) - 2, Lines.size());
  return any_of(Lines.drop_front(First), [](StringRef Line) {
    return Line.contains("pragma omp") || Line.contains_insensitive("$omp");
  });
}

/// What else an interchange takes, and what it changes.
Advice interchangeSteps(const RuleContext &C, const Location &Outer,
                        StringRef Action = "interchange") {
  const Ruling &Legal = mayInterchange(C, Outer);
  std::vector<std::string> Steps;
  if (Legal.Distributes)
    Steps.emplace_back(
        "give the statements before and after this loop their own loops");
  if (!Legal.Expanded.empty())
    Steps.push_back(
        "keep " + listed(Legal.Expanded) +
        (Legal.Expanded.size() > 1 ? " in arrays" : " in an array"));
  if (Legal.Tested)
    Steps.emplace_back("store the result of the test around this loop for each "
                       "outer iteration");
  if (hasDirective(C, Outer))
    Steps.emplace_back("move each OpenMP directive along with its own loop");
  if (Legal.Triangular)
    Steps.emplace_back("rewrite the bounds to cover the same iterations");
  return byHand(Steps.empty() ? "" : "; for that, " + join(Steps, ", and "),
                {Action.str(), "", Outer.Line}) +
         provisoFor(Legal);
}

/// `reduction(+:x,y) private(t)`
std::string clausesOf(const Ruling &Legal) {
  SmallVector<std::string> Clauses;
  for (const auto &[Operator, Names] : Legal.Reductions)
    Clauses.push_back(
        formatv("reduction({0}:{1})", Operator, join(Names, ",")));
  if (!Legal.Private.empty())
    Clauses.push_back("private(" + join(Legal.Private, ",") + ")");
  if (!Legal.LastPrivate.empty())
    Clauses.push_back("lastprivate(" + join(Legal.LastPrivate, ",") + ")");
  return join(Clauses, " ");
}

/// Whether the machine code alone shows that only reductions tie the iterations
/// together.
bool onlyReduces(const RuleContext &C) {
  return C.Code.Machine && C.Machine.Instructions &&
         !C.count(machine::InstructionClass::Store) && !trueRecurrence(C) &&
         C.Machine.DataExits.empty() && !C.firstJump() &&
         none_of(C.Machine.Calls, [](const machine::Call &Call) {
           return mayHaveEffects(calleeName(Call.Callee));
         });
}

/// How to reorder a sum while the compiler still checks all else.
Advice checkedReordering(const RuleContext &C) {
  Advice Hint = addHint(C, {.Vectorize = facts::Hint::Vectors::Enable});
  if (!Hint.empty() && !C.inSystemHeader() && !C.Text.empty())
    return Hint;
  return withReassociation() +
         ", which lets every sum in the file be reordered "
         "and undoes compensated summation";
}

} // namespace

Location headerOf(const RuleContext &C) {
  Location Header = C.Loop.Where;
  if (C.source() && C.source()->loop().Keyword.Line > Header.Line) {
    Header.Line = C.source()->loop().Keyword.Line;
    Header.Column = C.source()->loop().Keyword.Column;
  }
  return Header;
}

const Loop *enclosingAt(const RuleContext &C, const Location &Where) {
  const Loop *Outer = C.parentOf(C.Loop);
  while (Outer &&
         (Outer->Where.Line != Where.Line || Outer->Where.File != Where.File))
    Outer = C.parentOf(*Outer);
  return Outer;
}

Advice provisoFor(const Ruling &Legal) {
  Advice Proviso = assumingNoOverlap();
  if (Legal.ReordersSum)
    Proviso +=
        Advice("; a sum then changes its order, and maybe its last bits") +
        reorderingSums();
  return Proviso;
}

bool failedOverlapCheck(const Loop &Checked) {
  if (!Checked.bypassesVectorCode() || !Checked.IterationsPerEntry ||
      Checked.Code->strides().Unknown)
    return false;
  return Checked.Versions.front().isFallback() &&
         all_of(Checked.Versions, [&](const Version &Other) {
           return Other.IterationsPerTrip.value_or(0) <=
                  *Checked.IterationsPerEntry;
         });
}

const Ruling &mayPromiseIndependence(const RuleContext &C) {
  std::optional<Ruling> &Known = C.Rulings[{}];
  if (!Known)
    Known = mayVectorize(C, /*WithClauses=*/false);
  return *Known;
}

bool mayOverruleOverlapCheck(const RuleContext &C) {
  return mayPromiseIndependence(C).isLegal() && C.source()->worksInPlace();
}

const Ruling &mayInterchange(const RuleContext &C, const Location &Outer) {
  std::optional<Ruling> &Known = C.Rulings[{Outer.Line, Outer.Column + 1}];
  if (Known)
    return *Known;
  std::optional<LoopAnalysis> Source = LoopAnalysis::at(C.Program, Outer);
  const Loop *Nest = enclosingAt(C, Outer);
  Known = Source ? confirmed(C, Nest ? *Nest : C.Loop, *Source,
                             Source->interchange(headerOf(C)))
                 : unreadSource();
  return *Known;
}

bool mayRestrict(const RuleContext &C, ArrayRef<std::string> Parameters) {
  return C.source() && !C.In.Overlapping.contains(C.Loop.Function) &&
         all_of(Parameters, [&](StringRef Name) {
           return dependence::mayRestrict(C.Program, C.source()->effects(),
                                          Name);
         });
}

bool mayRegroup(const RuleContext &C) {
  if (!C.source())
    return false;
  Ruling Parallel =
      confirmed(C, C.Loop, *C.source(), C.source()->parallelize());
  return Parallel.isLegal() && Parallel.LastPrivate.empty();
}

bool maySpeculate(const RuleContext &C) {
  return C.source() && !C.source()->loop().HasGuard;
}

const Stream *interchangeable(const RuleContext &C) {
  const Stream *Best = mendable(C);
  return Best && mayInterchange(C, *Best->UnitIn).isLegal() ? Best : nullptr;
}

Advice columnAdvice(const RuleContext &C, const Stream &Strided) {
  const Location &Outer = *Strided.UnitIn;
  if (hasBetterParent(C, Outer))
    return columnAdvice(C);
  const Ruling &Verdict = mayInterchange(C, Outer);
  std::string Contiguous = "that access is contiguous in " + C.loopAt(Outer);
  if (Verdict.Unread)
    return Contiguous + ", so store the array transposed";
  if (!Verdict.isLegal()) {
    std::string Scratch = LoopAnalysis::at(C.Program, Outer)->sharedScratch();
    if (Scratch.empty())
      return formatv("store the array transposed; {0}, but that must stay "
                     "outside this loop, because {1}",
                     Contiguous, Verdict.Objection);
    return formatv("block over columns: take 8 iterations of {0} at a time, "
                   "each with a `{1}` of its own, and handle all 8 in one pass "
                   "of this loop; or store the array transposed",
                   C.loopAt(Outer), Scratch);
  }
  if (const Stream *Best = mendable(C);
      Best && Best->UnitIn->Line == Outer.Line)
    return "interchange this loop with " + C.loopAt(Outer) +
           ", in which that access is contiguous" + interchangeSteps(C, Outer);
  if (sumsAlong(C, Outer))
    return "keep a transposed copy of the array; " + Contiguous +
           ", but as the innermost, that loop would wait for each step of its "
           "sum";
  return Contiguous +
         ", but interchanging them would make another one strided; keep a "
         "transposed copy, or run both loops in tiles of about 32 by 32" +
         interchangeSteps(C, Outer, "tile");
}

Advice columnAdvice(const RuleContext &C) {
  std::optional<Location> Outer =
      C.source() ? C.source()->betterInnermost() : std::nullopt;
  if (!Outer || !mayInterchange(C, *Outer).isLegal())
    return "";
  return "interchange this loop with " + C.loopAt(*Outer) +
         ", in which more of its accesses are contiguous" +
         interchangeSteps(C, *Outer);
}

Advice innermostAdvice(const RuleContext &C, const Location &Outer) {
  if (hasBetterParent(C, Outer))
    return columnAdvice(C);
  const Ruling &Verdict = mayInterchange(C, Outer);
  return Verdict.isLegal() ? "make " + C.loopAt(Outer) + " the innermost" +
                                 interchangeSteps(C, Outer)
                           : "";
}

Advice innermostAdvice(const RuleContext &C) {
  const Loop *Outer = C.parentOf(C.Loop);
  return Outer && !(Outer->IterationsPerEntry &&
                    Outer->IterationsPerEntry <= C.Loop.IterationsPerEntry)
             ? innermostAdvice(C, Outer->Where)
             : "";
}

Advice longerEntriesAdvice(const RuleContext &C) {
  Advice Interchange = innermostAdvice(C);
  return Interchange.empty() ? "give each entry more elements to work on"
                             : Interchange;
}

Advice sideBySideAdvice(const RuleContext &C) {
  const Loop *Outer = C.parentOf(C.Loop);
  if (!Outer || !mayInterchange(C, Outer->Where).isLegal())
    return "";
  return "run several iterations of " + C.loopAt(Outer->Where) +
         " side by side in this loop" +
         provisoFor(mayInterchange(C, Outer->Where));
}

Advice simdAdvice(const RuleContext &C, StringRef Extra) {
  Ruling Legal = mayVectorize(C, /*WithClauses=*/true);
  if (!C.source() || !C.source()->loop().Canonical)
    return "";
  if (!Legal.Objection.empty()) {
    if (!onlyReduces(C) || C.Text.reductions().empty() ||
        !C.source()->carriesOnlyReductions())
      return "";
    Legal = {};
    for (const Accumulation &Sum : C.Text.reductions())
      Legal.Reductions[Sum.Operator.str()].push_back(Sum.Target);
  }
  if (!Legal.SumsInMemory.empty())
    return "";
  // A directive that is there has made its variables private already.
  if (C.isShared(C.Loop))
    Legal.Private = Legal.LastPrivate = {};
  Advice Result =
      addSimd(C, StringRef(clausesOf(Legal) + " " + Extra.str()).trim());
  if (!Legal.Reductions.empty())
    Result += reorderingSums();
  // A loop that stores nothing has no arrays to overlap.
  return onlyReduces(C) ? Result : Result + assumingNoOverlap();
}

Advice localSumAdvice(const RuleContext &C) {
  const dependence::NameList &Sums = mayPromiseIndependence(C).SumsInMemory;
  if (Sums.empty())
    return "";
  return Advice(byHand(
             "accumulate " + listed(Sums) +
                 (Sums.size() > 1
                      ? " in local variables, and store them after the loop"
                      : " in a local variable, and store it after the loop"),
             {"local-sum", join(Sums, ", ")})) +
         assumingNoOverlap();
}

Advice independenceAdvice(const RuleContext &C) {
  const Ruling &Verdict = mayPromiseIndependence(C);
  if (Verdict.Unread)
    return "where the arrays are distinct, compute into a local array in one "
           "loop and store it in another";
  if (!Verdict.Objection.empty())
    return "it must keep its order, because " + Verdict.Objection +
           "; move the work that is not part of that to a loop of its own";
  if (!Verdict.SumsInMemory.empty())
    return localSumAdvice(C);
  StringRef Pragma = C.Dialect.independent();
  Advice Change = Pragma.empty() || C.isShared(C.Loop) ? simdAdvice(C)
                                                       : addPragma(C, Pragma);
  if (Change.empty())
    return "write it as a loop that counts up to a fixed bound";
  return Change +
         withHint(C, {.Vectorize = facts::Hint::Vectors::AssumeSafety}) +
         ", which promises that its arrays never overlap" +
         (C.source()->worksInPlace() ? " in part" : "");
}

Advice reductionAdvice(const RuleContext &C, const Location &At) {
  Advice Proviso =
      Advice("; the last bits of the result may change") + reorderingSums();
  // A pragma must name them all, and one may be in an inlined function.
  std::vector<Accumulation> Written;
  if (!At.Line || (At.File == C.Loop.Where.File && C.Text.holds(At.Line)))
    Written = C.Text.reductions();
  Ruling Legal = mayVectorize(C, /*WithClauses=*/true);
  if (Legal.SumsInMemory.size() > 1)
    return localSumAdvice(C) + "; then " + checkedReordering(C) + Proviso;
  auto InMemory = find_if_not(Written, std::mem_fn(&Accumulation::Variable));
  if (InMemory == Written.end()) {
    bool Named = !Written.empty() || !Legal.Reductions.empty();
    Advice Pragma = Named ? simdAdvice(C) : "";
    return (Pragma.empty() ? checkedReordering(C) : Pragma) + Proviso;
  }
  if (!C.source() || !C.source()->mayKeepInLocal(InMemory->Target))
    return checkedReordering(C) + Proviso;
  Legal.Reductions[InMemory->Operator.str()].emplace_back("acc");
  bool Simd = Legal.Objection.empty() && Legal.SumsInMemory.size() == 1 &&
              C.source()->loop().Canonical;
  return Advice(byHand(
             formatv(
                 "accumulate in a local `acc` and store it to `{0}` after the "
                 "loop; then ",
                 InMemory->Target),
             {"local-sum", InMemory->Target})) +
         assumingNoOverlap() +
         (Simd ? addSimd(C, clausesOf(Legal)) : checkedReordering(C)) + Proviso;
}

Advice parallelAdvice(const RuleContext &C) {
  // Starting the threads takes microseconds.
  constexpr double LeastSecondsPerEntry = 1e-5;
  Advice Outermost;
  for (const Loop *Nest = &C.Loop; Nest; Nest = C.parentOf(*Nest)) {
    std::optional<LoopAnalysis> Source =
        LoopAnalysis::at(C.Program, Nest->Where);
    if (!Source ||
        (Nest->IterationsPerEntry &&
         *Nest->IterationsPerEntry < C.Ran.Threads) ||
        (Nest->Entries && Nest->Timing &&
         Nest->Timing->Total < LeastSecondsPerEntry * *Nest->Entries))
      continue;
    Ruling Legal = confirmed(C, *Nest, *Source, Source->parallelize());
    if (!Legal.isLegal())
      continue;
    std::string Directive =
        (C.Dialect.isFortran() ? "parallel do " : "parallel for ") +
        clausesOf(Legal);
    std::string Pragma = C.Dialect.omp(StringRef(Directive).rtrim());
    Outermost =
        Advice(Fix{.Text = formatv("put `{0}` before {1}, whose iterations are "
                                   "independent, and build "
                                   "with OpenMP",
                                   Pragma, C.loopAt(Nest->Where)),
                   .Flags = "-fopenmp",
                   .Pragma = Pragma,
                   .PragmaLine = Nest->Where.Line}) +
        assumingNoOverlap();
    if (!Legal.Reductions.empty())
      Outermost +=
          Advice("; a floating-point sum may then change in its last bits") +
          reorderingSums();
    // A pragma is for the loop's own file.
    if (Nest->Where.File != C.Loop.Where.File)
      Outermost += byHand("", {"parallelize"});
  }
  return Outermost;
}

} // namespace loopreport::diagnose
