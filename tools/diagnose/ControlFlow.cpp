//===- ControlFlow.cpp - Findings on trips, calls and branches ------------===//

#include "tools/diagnose/FlagsInEffect.h"
#include "tools/diagnose/IndexWraps.h"
#include "tools/diagnose/InvariantCalls.h"
#include "tools/diagnose/MathCalls.h"
#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// The `v.` of a vector that the loop appends to, if that is why it calls \p
/// To.
std::string growingVector(const RuleContext &C, const Callee &To) {
  StringRef Name = To.Name;
  bool Allocates = Name.starts_with("operator ") || Name.starts_with("mem") ||
                   Name.contains("std::vector");
  return Allocates ? appendedContainer(C) : "";
}

Advice callAdvice(const RuleContext &C, const Callee &To) {
  if (std::string Container = growingVector(C, To); !Container.empty())
    return growthAdvice(C, Container);
  switch (To.Kind) {
  case CalleeKind::ErrnoOnly:
    return "unless the program reads errno after it, " + withoutErrno();
  case CalleeKind::Instruction:
    return instructionAdvice(C, To.Name);
  case CalleeKind::Complex:
    return Advice("write the complex arithmetic out")
        .orElse(", or ", Advice(compileWith("-fcx-limited-range")) +
                             assumingFiniteValues() +
                             "; either gives wrong results for infinite "
                             "values, and may overflow in a division");
  case CalleeKind::OtherMath:
  case CalleeKind::VectorMath:
    break;
  case CalleeKind::Users:
    if (C.mostlyCalls() || (C.Loop.Innermost && C.Loop.isOuter()))
      return formatv("the work is in `{0}`, so call it less often or speed it "
                     "up; `--function {1}` shows where its time goes",
                     To.Name, commandLine(To.Name));
    if (!To.OnMainPath)
      return formatv("if the path that calls `{0}` is rare, run a loop without "
                     "the call up to the next iteration that needs it",
                     To.Name);
    return Advice(byHand(formatv("if `{0}` is small, let it be inlined: define "
                                 "it in this "
                                 "file{1}",
                                 To.Name,
                                 C.Dialect.isFortran()
                                     ? ""
                                     : " or as `static inline` in a header"),
                         {"inline", To.Name}))
        .orElse(", or ", Advice(withFlags(C.Dialect.linkTimeFlag())) +
                             formatv("compile and link with `{0}`",
                                     C.Dialect.linkTimeFlag()));
  case CalleeKind::Pointer:
    return "choose the function outside the loop, with a loop for each choice, "
           "so that it can be inlined";
  case CalleeKind::Library:
    if (StringRef(To.Name).starts_with("operator ") ||
        is_contained<StringRef>({"malloc", "calloc", "realloc", "free"},
                                To.Name))
      return "allocate less often: keep the storage of one iteration's "
             "temporaries for the next, and clear it";
    return formatv("make fewer calls of `{0}`, each for more elements, or use "
                   "inline code that does the same",
                   To.Name);
  }
  // A call whose argument is an earlier call's result cannot be batched.
  return formatv("{0}reuse results of `{1}` whose arguments repeat",
                 !mayPromiseIndependence(C).Objection.empty()
                     ? ""
                     : "call it in a loop of its own, over an array, where a "
                       "vector math library can serve it; or ",
                 To.Name);
}

/// Whether only math calls keep the loop from calling vector functions. A loop
/// may have packed arithmetic and still call a function for each lane.
bool onlyMathBlocks(const RuleContext &C, ArrayRef<Callee> Callees) {
  if (!C.Loop.Innermost || any_of(Callees, [&](const Callee &To) {
        return To.Kind > CalleeKind::Complex && !hasVectorForm(C, To);
      }))
    return false;
  if (!isScalar(C))
    return !trueRecurrence(C) && C.Machine.DataExits.empty();
  return !C.Blocked.Dependence && !C.Blocked.Exit && !mayKeepBranches(C) &&
         !mayNotPay(C) && (!C.Blocked.Other || isBelowO2(C));
}

/// Whether the calls of \p Name may be made first, in a loop of their own.
bool mayCallApart(const RuleContext &C, StringRef Name) {
  return mayPromiseIndependence(C).Objection.empty() &&
         all_of(C.Machine.Calls, [&](const machine::Call &Call) {
           const dependence::Invocation *Written = invocationOf(C, Call);
           return calleeName(Call.Callee) != Name ||
                  (Written && !Written->Conditional);
         });
}

/// For a loop whose main callee has a vector form.
void adviseVectorMath(const RuleContext &C, ArrayRef<Callee> Callees,
                      Diagnosis &Found) {
  const Callee &Main = Callees.front();
  if (onlyMathBlocks(C, Callees) && !vectorMathIsOn(C)) {
    Found.Fixes = vectorMathAdvice(C, Callees);
    if (isBelowO2(C) && !C.Dialect.isGcc())
      Found.Fixes += "; also " + Advice(compileWith("-O3"));
    Found.Fixes += withOverlapTests(C);
    if (C.Blocked.Reloaded && C.Machine.IntegerStore)
      Found.Fixes += "; also " + localCopyAdvice(*C.Blocked.Reloaded);
    if (!C.Blocked.WrappingIndices.empty())
      Found.Fixes += "; also " + wideningAdvice(C);
    // The vectorizer gave up at the call, before it came to the sum.
    if (C.addsFloats() && !C.Text.reductions().empty() &&
        !areInEffect(C, "-fassociative-math"))
      Found.Fixes += "; for its sum, also " + reductionAdvice(C, C.Loop.Where);
    Found.Gain = gainBesideCalls(C).value_or(1);
    Found.CalleeGain = vectorMathGain(C, Main.Name);
    return;
  }
  Advice Unblock;
  if (const Remark *Reason = C.Blocked.Other) {
    Diagnosis Obstacle = inCompilersWords(C, *Reason);
    Found.Message += formatv(
        "; it cannot call a vector `{0}` because of {1}: {2}", Main.Name,
        C.statement(Obstacle.At, "the code"), Obstacle.Reason);
    Unblock = std::move(Obstacle.Fixes);
  }
  if (!C.Loop.Innermost || !mayCallApart(C, Main.Name) ||
      (Unblock.empty() && onlyMathBlocks(C, Callees))) {
    Found.Fixes = Unblock.orElse("; or ", Found.Fixes);
    return;
  }
  Found.Fixes =
      formatv("call `{0}` in a loop of its own, which stores its "
              "results in an array{1}",
              Main.Name,
              pathsOf(C) > 1 && !C.Machine.Forks.empty()
                  ? ", and leave " +
                        C.statement(C.Blocked.Other && C.Loop.Described
                                        ? C.Blocked.Other->Where
                                        : Location(C.Machine.Forks.front()),
                                    "the branch") +
                        " in a second loop"
                  : "");
  if (!vectorMathIsOn(C))
    Found.Fixes += "; then " + vectorMathAdvice(C, Main);
  Found.Fixes = (Found.Fixes + byHand("", {"split-loop", Main.Name}) +
                 assumingNoOverlap() + rounding())
                    .orElse("; or ", Unblock);
  // Its arguments are then worked out twice, or stored and loaded again.
  constexpr double MostOwnCycles = 20;
  if (Callees.size() == 1 &&
      C.Code.ModelledCycles.value_or(C.Machine.Model ? C.Machine.Model->Cycles
                                                     : 0) < MostOwnCycles) {
    Found.Gain = 1;
    Found.CalleeGain = vectorMathGain(C, Main.Name);
  }
}

/// The flags for each of \p Callees, and a hint for a sum behind them.
void addCallTrials(const RuleContext &C, ArrayRef<Callee> Callees,
                   Diagnosis &Found) {
  // With another obstacle, it is that one's hint that brings the gain.
  bool Alone = !C.Blocked.Reduction && !C.Blocked.Alias;
  for (const Callee &To : Callees) {
    if (To.Kind <= CalleeKind::OtherMath && To.Kind != CalleeKind::Complex)
      Found.alsoTry(withoutErrno(), "math",
                    Alone && To.Kind == CalleeKind::ErrnoOnly);
    if (Advice Flags = vectorMathFlags(C);
        To.Kind == CalleeKind::VectorMath && !Flags.empty())
      Found.alsoTry(Flags, "math", Alone);
    if (To.Kind == CalleeKind::Users)
      Found.alsoTry(withFlags(C.Dialect.linkTimeFlag()), LinkGroup);
  }
  // The vectorizer gives up at a call, before it comes to a sum.
  if (C.Blocked.Call && !C.Blocked.Reduction &&
      (hasFloatingSum(C) || !C.Text.reductions().empty()))
    Found.alsoTry(withHint(C, {.Vectorize = facts::Hint::Vectors::Enable}));
}

Diagnosis branches(const RuleContext &C, Advice Fixes) {
  Diagnosis Found{C.Loop.Where,
                  counted(pathsOf(C), "path leads", "paths lead") +
                      " through the body",
                  std::move(Fixes)};
  if (!C.Machine.Forks.empty()) {
    Found.At = C.Machine.Forks.front();
    Found.Message += (C.Machine.Forks.size() > 1 ? "; the first branch is "
                                                 : "; the branch is ") +
                     C.statement(Found.At, "the one");
  }
  return Found;
}

} // namespace

RuleResult lowTripCount(const RuleContext &C) {
  uint64_t Step = 0;
  uint32_t Lanes = 0;
  for (const Version &Version : C.Loop.Versions)
    if (Version.Kind == facts::VersionKind::Vector && Version.Code && !Step &&
        !isScalar(C)) {
      Step = Version.IterationsPerTrip.value_or(0);
      Lanes = Version.Code->Lanes;
    }
  // The mean over callers with very different counts is true of none of them.
  auto IsShort = [&](const Caller &Call) {
    return Call.iterationsPerEntry() &&
           areFew(*Call.iterationsPerEntry(), Step);
  };
  auto Short = find_if(C.Loop.Callers, IsShort);
  auto Long = find_if(C.Loop.Callers, [&](const Caller &Call) {
    return Call.iterationsPerEntry() && !IsShort(Call);
  });
  bool CallersDiffer =
      Short != C.Loop.Callers.end() && Long != C.Loop.Callers.end();
  constexpr double LeastShareOfLoop = 0.1;
  if (CallersDiffer ? C.Loop.Timing &&
                          Short->Self < LeastShareOfLoop * C.Loop.Timing->Self
                    : !C.hasShortEntries(Step))
    return std::nullopt;

  double Trips =
      CallersDiffer ? *Short->iterationsPerEntry() : *C.Loop.IterationsPerEntry;
  Diagnosis Found{
      C.Loop.Where,
      formatv(
          "it runs {0} iteration{1} per entry, over {2}", rounded(Trips),
          Trips == 1 ? "" : "s",
          counted((CallersDiffer ? Short->Entries : C.Loop.Entries).value_or(0),
                  "entry", "entries")),
      ""};
  if (CallersDiffer) {
    Found.Message =
        formatv("called from {0}, {1}; from {2} it runs {3}",
                Short->Where.label(), Found.Message, Long->Where.label(),
                rounded(*Long->iterationsPerEntry()));
    Found.Fixes = byHand("give the call at " + Short->Where.label() +
                             " a version of its own, with a constant count if "
                             "that is always the same",
                         {"constant-bound", C.Text.bound()});
    return Found;
  }
  if (Step)
    Found.Message +=
        ", and its vector code takes " + utostr(Step) + " at a time";
  Advice Hint = addHint(C, {.Interleave = 1});
  std::string Bound = C.Text.bound();
  const Loop *Outer = C.parentOf(C.Loop);
  if (Step > Lanes && !C.hasShortEntries(Lanes) && !Hint.empty()) {
    Found.Fixes = Hint + ", for steps of " + utostr(Lanes);
    return Found;
  }
  if (C.Blocked.Exit) {
    Found.Fixes = "vector code would not pay here; see that the commonest "
                  "case ends it soonest";
    return Found;
  }
  if (Trips == std::floor(Trips))
    Found.Fixes =
        byHand(formatv("if {0} is always the same, make it a compile-time "
                       "constant, so that the loop is unrolled",
                       Bound.empty() ? "the count" : "`" + Bound + "`"),
               {"constant-bound", Bound});
  Advice Longer = "give each entry more elements to work on";
  if (Outer &&
      Outer->IterationsPerEntry > std::max(FewestIterations, 4 * Trips))
    Longer = Advice(formatv("merge it with {0}, which runs {1} per entry",
                            C.loopAt(Outer->Where),
                            rounded(*Outer->IterationsPerEntry)))
                 .orElse(", or ", innermostAdvice(C));
  Found.Fixes = Found.Fixes.orElse("; otherwise ", Longer);
  return Found;
}

RuleResult calls(const RuleContext &C) {
  std::vector<Callee> Callees = calleesOf(C);
  // A rare call matters only as an obstacle to vectorizing.
  if (!isScalar(C) && !(C.Loop.Calls > 0.0))
    erase_if(Callees, [](const Callee &Callee) { return !Callee.OnMainPath; });
  // That is the finding `invariant-call`.
  bool HasInvariant = std::erase_if(
      Callees, [&](const Callee &To) { return isAlwaysInvariant(C, To.Name); });
  if (Callees.empty())
    return std::nullopt;
  const Callee &Main = Callees.front();
  Diagnosis Found{Main.At, "", callAdvice(C, Main)};
  addCallTrials(C, Callees, Found);

  std::vector<std::string> Names;
  for (const Callee &Callee : Callees)
    if (!Callee.Name.empty())
      Names.push_back(Callee.Name);
  if (all_of(Callees, [](const Callee &Callee) {
        return Callee.Kind == CalleeKind::ErrnoOnly;
      }))
    Found.Message = formatv("it keeps a call of {0}{1} only to set errno, and "
                            "that prevents vectorizing",
                            listed(Names), C.at(Main.At));
  else if (Callees.size() == 1)
    Found.Message =
        formatv("it calls {0}{1}{2}",
                Names.empty() ? "through a pointer" : listed(Names),
                C.at(Main.At), Main.OnMainPath ? "" : " on some paths");
  else
    Found.Message = formatv("it calls {0}{1}, the first{2}",
                            Names.size() < Callees.size() && Main.Name.empty()
                                ? "through a pointer, and "
                                : "",
                            listed(Names), C.at(Main.At));
  if (C.Loop.Calls > 0.0 && C.Loop.Timing->supportsRates() && !HasInvariant) {
    double Share = *C.Loop.Calls / C.Loop.Timing->Self;
    Found.Message += formatv("; callees take {0:F0}% of its time", 100 * Share);
    // With room reserved, it would call none of them.
    if (Share < 1 && !growingVector(C, Main).empty()) {
      Found.ShareLost = Share;
      return Found;
    }
  }
  if (hasVectorForm(C, Main)) {
    adviseVectorMath(C, Callees, Found);
    return Found;
  }
  if (isScalar(C) && !C.Blocked.anyHard() && !mayKeepBranches(C) &&
      !mayNotPay(C)) {
    Found.Fixes += withOverlapTests(C);
    Found.Gain = vectorGain(C);
  }
  // An instruction takes a small part of the time of a call.
  if (Main.Kind == CalleeKind::Instruction && Callees.size() == 1 &&
      !HasInvariant) {
    constexpr double InstructionGain = 4;
    Found.Gain = Found.Gain ? gainBesideCalls(C) : 1.0;
    Found.CalleeGain = InstructionGain;
  }
  return Found;
}

RuleResult mathCallsInBody(const RuleContext &C) {
  constexpr double LeastShare = 0.2;
  std::vector<Callee> Callees = calleesOf(C);
  double Share = C.Loop.Calls.value_or(0) / C.Loop.Timing->Self;
  if (Callees.empty() || !(Share >= LeastShare) ||
      Callees.front().Kind > CalleeKind::OtherMath)
    return std::nullopt;
  const Callee &Main = Callees.front();
  Diagnosis Found{Main.At,
                  formatv("it calls `{0}`{1}; math routines take {2:F0}% of "
                          "its time",
                          Main.Name, C.at(Main.At), 100 * Share),
                  ""};
  if (Main.Kind < CalleeKind::VectorMath)
    Found.Fixes = callAdvice(C, Main);
  else if (StringRef(Main.Name).starts_with("pow"))
    Found.Fixes = "where the exponent is a small whole number, multiply "
                  "instead, which may change the last bits" +
                  Advice(rounding());
  else
    Found.Fixes = formatv("reuse results of `{0}` whose arguments repeat, or "
                          "let this function be inlined into a loop that a "
                          "vector math library can serve",
                          Main.Name);
  return Found;
}

RuleResult fewPaths(const RuleContext &C) {
  if (pathsOf(C) < 2 || pathsOf(C) > C.In.With.MostPaths)
    return std::nullopt;
  if (!maySpeculate(C))
    return branches(C,
                    "if the test follows the counter, split the loop where "
                    "it changes; if it never changes, move it out of the loop");
  Advice Fixes =
      formatv("compute both sides and choose with `{0}`; or, if the test "
              "follows the counter, split the loop where it changes",
              C.Dialect.isFortran() ? "merge" : "?:");
  if (C.Dialect.isGcc() && isScalar(C) && !C.Blocked.any() &&
      !C.Blocked.Other && !areInEffect(C, "-fno-trapping-math") &&
      (C.addsFloats() || C.count(machine::InstructionClass::FpMultiply)))
    Fixes += ". For GCC to compute both, " +
             Advice(compileWith("-fno-trapping-math")) +
             assumingNoExceptionFlags() + byHand("", {"select"});
  return branches(C, Fixes);
}

RuleResult manyPaths(const RuleContext &C) {
  if (pathsOf(C) < 2 || pathsOf(C) <= C.In.With.MostPaths)
    return std::nullopt;
  Advice Fixes = "move tests that do not change out of the loop";
  if (mayRegroup(C))
    Fixes +=
        ", and group the elements by case so that each case has a plain loop";
  return branches(C, Fixes);
}

} // namespace loopreport::diagnose
