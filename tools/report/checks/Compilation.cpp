//===- Compilation.cpp - How the loops were built -------------------------===//
//
// A loop known only from machine code may not say how it was built.
//
//===----------------------------------------------------------------------===//

#include "tools/report/checks/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::report::checks {
namespace {

/// How a loop was built matters once such loops have this much of loops' time.
constexpr double NotableLoopsPct = 5;

using LoopTest = function_ref<bool(const Loop &)>;

/// The hottest loop that Test holds for, if such loops matter to this run.
const Loop *notable(const Report &R, LoopTest Test) {
  bool Timed = hasLoopShares(R);
  bool HasFacts = std::ranges::any_of(R.Loops, &Loop::Described);
  const Loop *Hottest = nullptr;
  double Seconds = 0;
  size_t Number = 0;
  for (const Loop &Loop : R.Loops) {
    // Only time can show that a library's loop matters beside the user's own.
    if (Loop.neverRan() || (!Timed && HasFacts && !Loop.Described) ||
        !Test(Loop))
      continue;
    Hottest = Hottest ? Hottest : &Loop;
    Seconds += Loop.Timing ? Loop.Timing->Self : 0;
    ++Number;
  }
  if (!Timed && HasFacts)
    return Hottest;
  double Pct = Timed ? percent(Seconds, R.Totals.Loops->Seconds)
                     : percent(Number, R.Loops.size());
  return Pct >= NotableLoopsPct ? Hottest : nullptr;
}

/// Passes with the message Claim, as far as that is known of the loops that
/// matter.
OptionalResult passWhereKnown(const Report &R, LoopTest IsKnown,
                              std::string Claim) {
  if (!notable(R, [&](const Loop &Loop) { return !IsKnown(Loop); })) {
    if (any_of(R.Loops, IsKnown))
      return CheckResult{true, std::move(Claim), ""};
  } else if (notable(R, IsKnown)) {
    return CheckResult{true, Claim + ", where that is recorded", ""};
  }
  return std::nullopt;
}

} // namespace

OptionalResult plugin(const Report &R, const Measurements &) {
  size_t Described = std::ranges::count_if(R.Loops, &Loop::Described);
  const Loop *Found =
      notable(R, [](const Loop &Loop) { return !Loop.Described; });
  if (Described && !Found)
    return CheckResult{
        true, "the plugin described " + counted(Described, "loop", "loops"),
        ""};
  if (R.Loops.empty())
    return CheckResult{false, "no module of the program holds loop facts",
                       "if it has loops, compile and link it with Clang and "
                       "$(loopreport flags), and with -flto also -fuse-ld=lld"};
  return CheckResult{
      false,
      "loops in " + (Found ? *Found : R.Loops.front()).Module +
          " are known from machine code alone",
      "the plugin would add exact counts, GFLOP/s, memory stalls and the "
      "compiler's reasons: compile and link with Clang and "
      "$(loopreport flags), and with -flto also -fuse-ld=lld"};
}

OptionalResult debugInfo(const Report &R, const Measurements &) {
  if (R.Loops.empty())
    return std::nullopt;
  const Loop *Found =
      notable(R, [](const Loop &Loop) { return !Loop.Where.Line; });
  if (!Found)
    return CheckResult{true, "the loops that matter have source lines", ""};
  return CheckResult{
      false,
      "code in " + Found->Module +
          " has no debug information, so its loops have no source lines",
      Found->Described ? "drop -g0, or add -g"
                       : "build it with -g and do not strip it, or install its "
                         "separate debug file"};
}

OptionalResult optimization(const Report &R, const Measurements &) {
  const Loop *Found = notable(R, [](const Loop &Loop) {
    return is_contained({"O0", "O1", "Og"}, Loop.OptLevel);
  });
  if (!Found)
    return passWhereKnown(
        R, [](const Loop &Loop) { return !Loop.OptLevel.empty(); },
        "the loops that matter were built with -O2 or above");
  return CheckResult{false,
                     "code in " + Found->Module + " was built with -" +
                         Found->OptLevel + ", which does not vectorize",
                     "profile a build with -O2 or -O3"};
}

OptionalResult targetCpu(const Report &R, const Measurements &) {
  if (!R.Ran.VectorBits || !R.Ran.Measured)
    return std::nullopt;
  const Loop *Found = notable(R, [&](const Loop &Loop) {
    return Loop.TargetVectorBits && Loop.TargetVectorBits < R.Ran.VectorBits;
  });
  if (!Found)
    return passWhereKnown(
        R, [](const Loop &Loop) { return Loop.TargetVectorBits != 0; },
        "the loops that matter were built for this CPU's vector width");
  return CheckResult{
      false,
      formatv("code in {0} was built for {1}{2}-bit vectors, and this CPU has "
              "{3}-bit ones",
              Found->Module,
              Found->TargetCPU.empty() ? "" : Found->TargetCPU + ", with ",
              Found->TargetVectorBits, R.Ran.VectorBits),
      "try " + machine::nativeFlag(R.Ran.Kind).str()};
}

} // namespace loopreport::report::checks
