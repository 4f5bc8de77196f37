//===- Recording.cpp - Whether the profile is whole -----------------------===//

#include "runtime/Format.h"
#include "tools/report/checks/Rules.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>

using namespace llvm;

namespace loopreport::report::checks {
namespace {

constexpr uint64_t FewestSamples = 200;
/// In seconds, with CONFIG_HZ=100.
constexpr double LongestTick = 0.01;
constexpr double FastestTickHz = 1000;
constexpr double MostSpacingRatio = 1.5;
constexpr double MostTruncatedPct = 5;
/// Of the CPU time: what only ticks have placed, and what they have placed in
/// system calls or have missed, beside a perf event.
constexpr double MostTickOnlyPct = 10;
constexpr double MostKernelPct = 20;
constexpr size_t MostGapsNamed = 6;

/// The numbers under Size that are not in Present, as in "1, 4-7".
std::string gapsIn(std::set<uint32_t> Present, uint32_t Size) {
  Present.insert(Size);
  std::vector<std::string> Gaps;
  uint64_t Next = 0;
  for (uint64_t Number : Present) {
    if (Number > Next)
      Gaps.push_back(utostr(Next) +
                     (Number - Next > 1 ? "-" + utostr(Number - 1) : ""));
    Next = Number + 1;
  }
  if (Gaps.size() > MostGapsNamed) {
    Gaps.resize(MostGapsNamed);
    Gaps.emplace_back("...");
  }
  return join(Gaps, ", ");
}

StringRef explain(format::TickCause Cause) {
  switch (Cause) {
  case format::TickCause::SignalTaken:
    return "the program handles SIGURG, which samples between ticks need";
  case format::TickCause::Switching:
    return "samples between ticks would slow threads that sleep and wake so "
           "often";
  case format::TickCause::BriefThread:
    return "samples between ticks would slow threads that end so soon";
  default:
    return "to sample between ticks, allow perf_event_open (a container may "
           "refuse it; kernel.perf_event_paranoid must be 2 or less)";
  }
}

} // namespace

OptionalResult complete(const Report &R, const Measurements &From) {
  if (!R.Damage.empty())
    return CheckResult{
        false,
        "the profile is incomplete: " +
            counted(R.Damage.size(), "file", "files") + " could not be read",
        "times and counts cover the rest; run the program again for "
        "all of them"};
  size_t Unfinished =
      count_if(From.Profile.Processes, [](const profile::Process &Process) {
        return !Process.Complete;
      });
  if (!Unfinished && From.Profile.Record.CutShort)
    return CheckResult{
        false,
        "the profile is incomplete: the command was killed or is "
        "still running",
        "times and counts cover the processes that it had started"};
  if (!Unfinished)
    return CheckResult{true, "every process ran to its end", ""};
  return CheckResult{false,
                     "the profile is incomplete: " +
                         counted(Unfinished, "process was", "processes were") +
                         " killed, crashed or still running",
                     "counts may include entries that had not finished, so no "
                     "rates are given"};
}

OptionalResult ranks(const Report &, const Measurements &From) {
  // The busiest process, since a launcher's daemons may have ranks of their
  // own.
  ArrayRef<profile::Process> Processes = From.Profile.Processes;
  std::optional<profile::JobRank> Job =
      std::ranges::max_element(Processes, {}, &profile::Process::CpuNs)->Job;
  if (!Job)
    return std::nullopt;
  std::set<uint32_t> Present;
  for (const profile::Process &Process : Processes)
    if (Process.Job && Process.Job->Size == Job->Size)
      Present.insert(Process.Job->Rank);
  bool IsSized = Job->Size != format::UnknownJobSize;
  uint32_t Size = IsSized ? Job->Size : *Present.rbegin() + 1;
  if (Present.size() == Size)
    return CheckResult{
        true,
        IsSized
            ? "the profile holds all " + counted(Size, "rank", "ranks")
            : "the profile holds " + counted(Size, "rank", "ranks") +
                  " from 0 on; the launcher does not tell how many the job has",
        ""};
  return CheckResult{
      false,
      formatv("the profile holds {0} of the job's {1}{2} ranks and lacks {3}",
              Present.size(), Size, IsSized ? "" : " or more",
              gapsIn(Present, Size)),
      "times and counts cover only those; give every rank the same "
      "LOOPREPORT_OUTPUT, on a file system that all nodes share"};
}

OptionalResult oneBuild(const Report &R, const Measurements &From) {
  if (R.Loops.empty())
    return std::nullopt;
  // A profile lists a module once for each build ID.
  StringMap<uint32_t> ByPath;
  for (const Copy &Copy : From.Loops.Copies) {
    const profile::Module &Module = From.Profile.Modules[Copy.Module];
    if (ByPath.try_emplace(Module.Path, Copy.Module).first->second !=
        Copy.Module)
      return CheckResult{false,
                         "the profile sums runs of different builds of " +
                             moduleName(Module),
                         "give each build its own LOOPREPORT_OUTPUT"};
  }
  return CheckResult{true, "the loops of each module are of one build", ""};
}

OptionalResult counts(const Report &R, const Measurements &From) {
  if (any_of(From.Profile.Processes, [](const profile::Process &Process) {
        return Process.CountsLost;
      }))
    return CheckResult{
        false,
        "some thread had no storage for its counters, so no counts are given",
        "free some disk space, or point LOOPREPORT_OUTPUT elsewhere, and run "
        "again"};
  if (std::ranges::none_of(R.Loops, &Loop::Described))
    return std::nullopt;
  return CheckResult{true, "no counters were lost", ""};
}

OptionalResult probes(const Report &R, const Measurements & /*From*/) {
  size_t Probed = count_if(
      R.Loops, [](const Loop &Loop) { return Loop.Watched || Loop.Replayed; });
  if (!Probed)
    return std::nullopt;
  return CheckResult{false,
                     "this build has probes in " +
                         counted(Probed, "loop", "loops") +
                         ", which add to its time",
                     "compare times only between builds without them"};
}

OptionalResult samples(const Report &R, const Measurements &) {
  if (R.Ran.ClockRefused)
    return CheckResult{
        false,
        "the kernel refused to read a process's clocks, so no times "
        "are given",
        "let the sandbox allow clock_gettime to get them"};
  if (!R.Ran.Frequency)
    return CheckResult{false, "sampling was off, so no times are given",
                       "unset LOOPREPORT_FREQUENCY to get them"};
  return CheckResult{
      R.Totals.Samples >= FewestSamples,
      "the run gave " + counted(R.Totals.Samples, "sample", "samples"),
      formatv("times need {0} or more, so run for longer or set a "
              "higher LOOPREPORT_FREQUENCY",
              FewestSamples)};
}

OptionalResult sampleTiming(const Report &R, const Measurements &From) {
  std::map<format::TickCause, double> TickOnlyPcts;
  double TickOnlyPct = 0;
  double KernelPct = 0;
  for (const profile::Process &Process : From.Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      if (const auto &Ticks = Thread.Ticks) {
        double Pct = From.Clock.share(Ticks->TickOnlyNs).Pct;
        TickOnlyPcts[Ticks->Cause] += Pct;
        TickOnlyPct += Pct;
        KernelPct +=
            From.Clock.share(Ticks->SystemCallNs + Ticks->MissedNs).Pct;
      }
  if (!hasShares(R) || TickOnlyPcts.empty())
    return std::nullopt;
  std::string Unsure = " kernel's tick, so shares of time are unsure if the "
                       "program is paced by the clock, as with a frame rate";
  if (TickOnlyPct > MostTickOnlyPct)
    return CheckResult{false, "samples were taken only at the" + Unsure,
                       explain(std::ranges::max_element(
                                   TickOnlyPcts, {},
                                   &decltype(TickOnlyPcts)::value_type::second)
                                   ->first)
                           .str()};
  if (KernelPct > MostKernelPct)
    return CheckResult{false,
                       pct(KernelPct) +
                           " of the CPU time was in the kernel, which can be "
                           "sampled only at the" +
                           Unsure,
                       "the time in the program's own code is not affected"};
  return CheckResult{true, "samples could not keep step with the program", ""};
}

/// Without a perf event, a thread is sampled only if a tick finds it running.
OptionalResult sampleSpacing(const Report &R, const Measurements &) {
  if (!hasShares(R) || !R.Ran.Frequency)
    return std::nullopt;
  double Spacing = (R.Ran.Cpu - R.Totals.Unsampled.Seconds) / R.Totals.Samples;
  return CheckResult{
      Spacing <=
          MostSpacingRatio * std::max(LongestTick, 1.0 / R.Ran.Frequency),
      formatv("samples are {0:f0} ms of CPU time apart", Spacing * 1000),
      "threads ran in bursts between the kernel's ticks, so time may be "
      "charged to the wrong loop; give each thread a free core"};
}

OptionalResult unsampled(const Report &R, const Measurements &) {
  // A short run's start-up says nothing of how well it was sampled.
  if (!R.Ran.Frequency || (!hasShares(R) && R.Ran.Cpu < 0.5))
    return std::nullopt;
  return CheckResult{
      R.Totals.Unsampled.Pct <= MostUnsampledPct,
      pct(R.Totals.Unsampled.Pct) + " of the CPU time was not sampled",
      R.Totals.SampleRate > FastestTickHz
          ? "sampling this fast takes time of its own, so no rates are given; "
            "set a lower LOOPREPORT_FREQUENCY for them"
          : "loops' times may be too low, so no rates are given; look for "
            "threads that block signals or live only milliseconds, or for time "
            "in the kernel between its ticks"};
}

OptionalResult stacks(const Report &R, const Measurements &From) {
  if (!hasShares(R))
    return std::nullopt;
  double Pct = From.Clock.share(From.Sampled.TruncatedNs).Pct;
  return CheckResult{Pct <= MostTruncatedPct,
                     pct(Pct) +
                         " of the CPU time has call stacks that could not "
                         "be followed to their end",
                     "calling loops miss that time; build with unwind tables "
                     "(-fasynchronous-unwind-tables)"};
}

OptionalResult lineTables(const Report &R, const Measurements &) {
  if (!R.Ran.Frequency || R.Loops.empty())
    return std::nullopt;
  auto Untimed = [](const Loop &Loop) { return !Loop.Timing; };
  auto First = find_if(R.Loops, Untimed);
  if (First == R.Loops.end())
    return CheckResult{true, "line tables tie the samples to every loop", ""};
  return CheckResult{
      false,
      counted(count_if(R.Loops, Untimed), "loop has", "loops have") +
          " no time, for want of a line table of their own in " + First->Module,
      "run a binary that is not stripped (no -s, strip or --icf)"};
}

} // namespace loopreport::report::checks
