//===- ControlFlow.cpp - Findings on trips, calls and branches ------------===//

#include "tools/diagnose/MathCalls.h"
#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

bool hasGlibcVectorForm(StringRef Name) {
  return none_of(std::array{"fmod", "lround", "ldexp", "frexp", "lgamma",
                            "tgamma", "cabs", "cexp", "sincos"},
                 [&](StringRef Other) { return Name.starts_with(Other); });
}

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
    return formatv("the vector allocates as it grows: call `{0}reserve(n)` "
                   "with its final size before the loop, or keep one vector "
                   "and `clear()` it between uses",
                   Container);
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
    // Clang 19 knows fewer of glibc's vector functions than GCC does.
    if (!C.Dialect.isGcc() || !hasGlibcVectorForm(To.Name) ||
        C.Blocked.Dependence || C.Blocked.Exit || !C.Loop.Innermost)
      break;
    return vectorMathAdvice(C, To.Name);
  case CalleeKind::VectorMath:
    if (C.Dialect.vectorMathFlags().empty() || !C.Loop.Innermost ||
        C.Blocked.anyHard())
      break;
    return vectorMathAdvice(C, To.Name);
  case CalleeKind::Users:
    if (C.mostlyCalls() || (C.Loop.Innermost && C.Loop.isOuter()))
      return formatv("the work is in `{0}`, so call it less often or speed it "
                     "up; `--functions` shows where its time goes",
                     To.Name);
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

/// The paths that the source has. Machine code also branches round a call that
/// only sets errno, and GCC's round a masked store whose mask is empty.
uint64_t pathsOf(const RuleContext &C) {
  size_t Added = count_if(C.Machine.Calls, [&](const machine::Call &Call) {
    return onlySetsErrno(C, Call);
  });
  if (C.Code.vectorized())
    Added += C.count(machine::InstructionClass::Masked);
  if (!C.Loop.Described && Added && Added >= C.Machine.Forks.size())
    return 1;
  return C.Code.Paths.value_or(1);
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
  if (!C.hasShortEntries(Step))
    return std::nullopt;

  double Trips = *C.Loop.IterationsPerEntry;
  Diagnosis Found{
      C.Loop.Where,
      formatv("it runs {0} iteration{1} per entry, over {2}", rounded(Trips),
              Trips == 1 ? "" : "s",
              counted(C.Loop.Entries.value_or(0), "entry", "entries")),
      ""};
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
  if (C.Loop.Calls > 0.0 && C.Loop.Timing->supportsRates()) {
    double Share = *C.Loop.Calls / C.Loop.Timing->Self;
    Found.Message += formatv("; callees take {0:F0}% of its time", 100 * Share);
    // With room reserved, it would call none of them.
    if (Share < 1 && !growingVector(C, Main).empty()) {
      Found.ShareLost = Share;
      return Found;
    }
  }
  if (!isScalar(C) || C.Blocked.anyHard())
    return Found;
  Found.Gain = vectorGain(C);
  if (Main.Kind != CalleeKind::VectorMath)
    return Found;
  // glibc's vector functions gain about 3/4 of their lanes, up to about 4.
  uint32_t Lanes = std::max(C.Loop.TargetVectorBits, 128U) /
                   (Main.Name.ends_with("f") ? 32 : 64);
  Found.CalleeGain = std::min(0.75 * Lanes, 4.0);
  // The vectorizer gave up at the call, before it came to the sum.
  if (!C.Blocked.Reduction && C.addsFloats() && !C.Text.reductions().empty())
    Found.Fixes += "; for its sum, also " + reductionAdvice(C, C.Loop.Where);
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
