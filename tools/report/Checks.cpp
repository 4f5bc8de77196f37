//===- Checks.cpp - Whether the run can be trusted ------------------------===//
//
// One function a check. A failed check's message says what to do about it.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Checks.h"

#include "tools/report/Frames.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::report {
namespace {

constexpr uint64_t FewestSamples = 200;
/// Below this, no check draws a conclusion from shares of time.
constexpr uint64_t FewestSamplesForShares = 20;
/// In seconds, with CONFIG_HZ=100.
constexpr double LongestTick = 0.01;
constexpr double MostSpacingRatio = 1.5;
constexpr double MostTruncatedPct = 5;
constexpr double LeastLoopsPct = 30;
constexpr double LeastInnermostPct = 15;
constexpr double LeastHottestPct = 4;
constexpr double MostUnanalysedPct = 20;
constexpr double MostLibmPct = 10;
constexpr double MostWaitPct = 20;
/// The slowest thread works 1.5 times as long as the mean.
constexpr double LeastBalancePct = 100 / 1.5;
/// How a loop was built matters once such loops have this much of loops' time.
constexpr double NotableLoopsPct = 5;

struct Verdict {
  bool Passed = false;
  /// What was found, and what follows it if the check failed.
  std::string Finding;
  std::string Advice;
};

using Outcome = std::optional<Verdict>;
using LoopTest = function_ref<bool(const Loop &)>;

std::string pct(double Value) { return formatv("{0:f1}%", Value); }

bool hasShares(const Report &R) {
  return R.Totals.Samples >= FewestSamplesForShares;
}
bool hasLoopShares(const Report &R) {
  return hasShares(R) && R.Totals.Loops && !R.Loops.empty();
}

/// The hottest loop that Test holds for, if such loops matter to this run.
const Loop *notable(const Report &R, LoopTest Test) {
  const Loop *Hottest = nullptr;
  double Seconds = 0;
  for (const Loop &Each : R.Loops)
    if (!Each.neverRan() && Test(Each)) {
      Hottest = Hottest ? Hottest : &Each;
      Seconds += Each.Timing ? Each.Timing->Self : 0;
    }
  if (hasLoopShares(R) &&
      percent(Seconds, R.Totals.Loops->Seconds) < NotableLoopsPct)
    return nullptr;
  return Hottest;
}

Outcome complete(const Report &R, const Measurements &From) {
  if (!R.Damage.empty())
    return Verdict{false,
                   "the profile is incomplete: " +
                       counted(R.Damage.size(), "file", "files") +
                       " could not be read",
                   "times and counts cover the rest; run the program again for "
                   "all of them"};
  size_t Unfinished =
      count_if(From.Profile.Processes,
               [](const profile::Process &Each) { return !Each.Complete; });
  if (!Unfinished)
    return Verdict{true, "every process ran to its end", ""};
  return Verdict{false,
                 "the profile is incomplete: " +
                     counted(Unfinished, "process was", "processes were") +
                     " killed, crashed or still running",
                 "counts may include entries that had not finished, so no "
                 "rates are given"};
}

Outcome oneBuild(const Report &R, const Measurements &From) {
  if (R.Loops.empty())
    return std::nullopt;
  // A profile lists a module once for each build ID.
  StringMap<uint32_t> ByPath;
  for (const Copy &Each : From.Loops.Copies) {
    const profile::Module &Module = From.Profile.Modules[Each.Module];
    if (ByPath.try_emplace(Module.Path, Each.Module).first->second !=
        Each.Module)
      return Verdict{false,
                     "the profile sums runs of different builds of " +
                         moduleName(Module),
                     "give each build its own LOOPREPORT_OUTPUT"};
  }
  return Verdict{true, "the loops of each module are of one build", ""};
}

Outcome plugin(const Report &R, const Measurements &) {
  if (!R.Loops.empty())
    return Verdict{
        true,
        "the plugin described " + counted(R.Loops.size(), "loop", "loops"), ""};
  return Verdict{false, "no module of the program holds loop facts",
                 "if it has loops, add $(loopreport flags) to its compile "
                 "lines as well as its link line, and drop -flto"};
}

Outcome counts(const Report &R, const Measurements &From) {
  if (any_of(From.Profile.Processes,
             [](const profile::Process &Each) { return Each.CountsLost; }))
    return Verdict{
        false,
        "some thread had no storage for its counters, so no counts are given",
        "free some disk space, or point LOOPREPORT_OUTPUT elsewhere, and run "
        "again"};
  return R.Loops.empty() ? Outcome()
                         : Verdict{true, "no counters were lost", ""};
}

Outcome samples(const Report &R, const Measurements &) {
  if (!R.Ran.Frequency)
    return Verdict{false, "sampling was off, so no times are given",
                   "unset LOOPREPORT_FREQUENCY to get them"};
  return Verdict{
      R.Totals.Samples >= FewestSamples,
      "the run gave " + counted(R.Totals.Samples, "sample", "samples"),
      formatv("times need {0} or more, so run for longer", FewestSamples)};
}

/// A thread is sampled only if a kernel tick finds it running.
Outcome sampleSpacing(const Report &R, const Measurements &) {
  if (!hasShares(R) || !R.Ran.Frequency)
    return std::nullopt;
  double Spacing = (R.Ran.Cpu - R.Totals.Unsampled.Seconds) / R.Totals.Samples;
  return Verdict{
      Spacing <=
          MostSpacingRatio * std::max(LongestTick, 1.0 / R.Ran.Frequency),
      formatv("samples are {0:f0} ms of CPU time apart", Spacing * 1000),
      "threads ran in bursts between the kernel's ticks, so time may be "
      "charged to the wrong loop; give each thread a free core"};
}

Outcome unsampled(const Report &R, const Measurements &) {
  // A short run's start-up says nothing of how well it was sampled.
  if (!R.Ran.Frequency || (!hasShares(R) && R.Ran.Cpu < 0.5))
    return std::nullopt;
  return Verdict{R.Totals.Unsampled.Pct <= MostUnsampledPct,
                 pct(R.Totals.Unsampled.Pct) +
                     " of the CPU time was not sampled",
                 "loops' times may be too low, so no rates are given; look for "
                 "threads that block signals or live only milliseconds"};
}

Outcome stacks(const Report &R, const Measurements &From) {
  if (!hasShares(R))
    return std::nullopt;
  double Pct = From.Clock.share(From.Sampled.TruncatedNs).Pct;
  return Verdict{Pct <= MostTruncatedPct,
                 pct(Pct) + " of the CPU time has call stacks that could not "
                            "be followed to their end",
                 "calling loops miss that time; build with unwind tables "
                 "(-fasynchronous-unwind-tables)"};
}

Outcome lineTables(const Report &R, const Measurements &) {
  if (!R.Ran.Frequency || R.Loops.empty())
    return std::nullopt;
  auto Untimed = [](const Loop &Each) { return !Each.Timing; };
  auto First = find_if(R.Loops, Untimed);
  if (First == R.Loops.end())
    return Verdict{true, "line tables tie the samples to every loop", ""};
  return Verdict{false,
                 counted(count_if(R.Loops, Untimed), "loop has", "loops have") +
                     " no time, for want of a line table of their own in " +
                     First->Module,
                 "run a binary that is not stripped (no -s, strip or --icf)"};
}

Outcome debugInfo(const Report &R, const Measurements &) {
  if (R.Loops.empty())
    return std::nullopt;
  const Loop *Found =
      notable(R, [](const Loop &Each) { return !Each.Where.Line; });
  if (!Found)
    return Verdict{true, "the loops that matter have source lines", ""};
  return Verdict{false,
                 "code in " + Found->Module +
                     " has no debug information, so its loops are named by "
                     "function and number",
                 "drop -g0, or add -g"};
}

Outcome optimization(const Report &R, const Measurements &) {
  if (R.Loops.empty())
    return std::nullopt;
  const Loop *Found = notable(R, [](const Loop &Each) {
    return Each.OptLevel == "O0" || Each.OptLevel == "O1";
  });
  if (!Found)
    return Verdict{true, "the loops that matter were built with -O2 or above",
                   ""};
  return Verdict{false,
                 "code in " + Found->Module + " was built with -" +
                     Found->OptLevel + ", which does not vectorize",
                 "profile a build with -O2 or -O3"};
}

Outcome targetCpu(const Report &R, const Measurements &) {
  if (R.Loops.empty() || !R.Ran.VectorBits)
    return std::nullopt;
  const Loop *Found = notable(R, [&](const Loop &Each) {
    return Each.TargetVectorBits && Each.TargetVectorBits < R.Ran.VectorBits;
  });
  if (!Found)
    return Verdict{
        true, "the loops that matter were built for this CPU's vector width",
        ""};
  return Verdict{false,
                 formatv("code in {0} was built for {1}, with {2}-bit vectors, "
                         "and this CPU has {3}-bit ones",
                         Found->Module, Found->TargetCPU,
                         Found->TargetVectorBits, R.Ran.VectorBits),
                 "try -march=native"};
}

Outcome timeInLoops(const Report &R, const Measurements &) {
  if (!hasLoopShares(R))
    return std::nullopt;
  return Verdict{R.Totals.Loops->Pct >= LeastLoopsPct,
                 pct(R.Totals.Loops->Pct) + " of the CPU time is in loops",
                 "see where the rest goes with --functions"};
}

Outcome timeInInnermost(const Report &R, const Measurements &) {
  if (!hasLoopShares(R))
    return std::nullopt;
  return Verdict{R.Totals.Innermost->Pct >= LeastInnermostPct,
                 pct(R.Totals.Innermost->Pct) +
                     " of the CPU time is in innermost loops",
                 "only those are vectorized, so expect little from it"};
}

Outcome hotLoop(const Report &R, const Measurements &) {
  if (!hasLoopShares(R))
    return std::nullopt;
  double Most = 0;
  for (const Loop &Each : R.Loops)
    Most = std::max(Most, Each.Timing ? Each.Timing->CoveragePct : 0);
  return Verdict{
      Most > LeastHottestPct,
      "the hottest loop has " + pct(Most) + " of the CPU time",
      "no one loop will gain much, so look for a costly nest with --tree"};
}

Outcome analysedCode(const Report &R, const Measurements &From) {
  if (!hasShares(R) || R.Loops.empty())
    return std::nullopt;
  auto Modules = largestFirst(From.Sampled.UnanalysedNs);
  uint64_t Ns = 0;
  for (const auto &Entry : Modules)
    Ns += Entry.second;
  double Pct = From.Clock.share(Ns).Pct;
  std::string Most = Modules.empty() || Modules.front().first.empty()
                         ? ""
                         : ", most of all in " + Modules.front().first;
  return Verdict{
      Pct <= MostUnanalysedPct,
      pct(Pct) + " of the CPU time is in code built without the plugin" + Most,
      "it counts as the calling loop's; see --functions, and if it is yours, "
      "build it with "
      "$(loopreport flags)"};
}

Outcome libm(const Report &R, const Measurements &) {
  if (!hasShares(R))
    return std::nullopt;
  double Pct = R.Totals.Categories[static_cast<size_t>(Category::Libm)]->Pct;
  return Verdict{Pct <= MostLibmPct,
                 pct(Pct) + " of the CPU time is in the math library",
                 "call it less often, or let loops use its vector forms "
                 "(-fno-math-errno -fveclib=libmvec)"};
}

Outcome waiting(const Report &R, const Measurements &) {
  if (!hasShares(R))
    return std::nullopt;
  return Verdict{
      R.Totals.Wait->Pct <= MostWaitPct,
      pct(R.Totals.Wait->Pct) +
          " of the CPU time is spent waiting in OpenMP or MPI",
      "look for serial loops, uneven work, or more threads than free cores"};
}

Outcome balance(const Report &R, const Measurements &) {
  if (!hasShares(R) || R.Ran.Threads < 2 || !R.Totals.BalancePct)
    return std::nullopt;
  return Verdict{*R.Totals.BalancePct >= LeastBalancePct,
                 "the mean thread works " + pct(*R.Totals.BalancePct) +
                     " as long as the busiest",
                 "look for hot loops that run on few threads"};
}

struct Rule {
  StringLiteral Id;
  Outcome (*Decide)(const Report &, const Measurements &);
};

constexpr Rule Rules[] = {{"complete", complete},
                          {"one-build", oneBuild},
                          {"plugin", plugin},
                          {"counters", counts},
                          {"samples", samples},
                          {"sample-spacing", sampleSpacing},
                          {"unsampled", unsampled},
                          {"stacks", stacks},
                          {"line-tables", lineTables},
                          {"debug-info", debugInfo},
                          {"optimization", optimization},
                          {"target-cpu", targetCpu},
                          {"time-in-loops", timeInLoops},
                          {"time-in-innermost", timeInInnermost},
                          {"hot-loop", hotLoop},
                          {"analysed-code", analysedCode},
                          {"libm", libm},
                          {"waiting", waiting},
                          {"balance", balance}};

} // namespace

std::vector<Check> runChecks(const Report &Result, const Measurements &From) {
  std::vector<Check> Checks;
  for (const Rule &Each : Rules)
    if (Outcome Found = Each.Decide(Result, From))
      Checks.push_back({Each.Id.str(), Found->Passed,
                        Found->Passed ? Found->Finding
                                      : Found->Finding + "; " + Found->Advice});
  return Checks;
}

} // namespace loopreport::report
