//===- Events.cpp - Whether PAPI counted what was asked for ---------------===//

#include "tools/report/Events.h"
#include "tools/report/checks/Rules.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::report::checks {

/// What is printed as less than 100.0%.
constexpr double LeastCountedPct = 99.95;

OptionalResult hardwareCounters(const Report &R, const Measurements &From) {
  SmallSetVector<StringRef, 8> Missing;
  SmallSetVector<StringRef, 4> Reasons;
  size_t Uncounted = 0;
  EventTally Total;
  for (const profile::Process &Process : From.Profile.Processes) {
    for (const std::string &Name : Process.EventsAsked)
      if (!is_contained(R.Ran.Events, Name))
        Missing.insert(Name);
    Reasons.insert(Process.EventProblems.begin(), Process.EventProblems.end());
    for (const profile::Thread &Thread : Process.Threads) {
      Total.add(Process, Thread);
      Uncounted += !Thread.Stacks.empty() &&
                   (Thread.Events.empty() ||
                    Process.Events.size() < R.Ran.Events.size());
    }
  }
  if (Missing.empty() && R.Ran.Events.empty())
    return std::nullopt;

  std::string Why = join(Reasons, "; ");
  if (!Missing.empty())
    return CheckResult{false,
                       "counters were asked for and are not available: " +
                           join(Missing, ", "),
                       Why + (Why.empty() ? "" : "; ") +
                           "`loopreport counters` lists those that count"};
  if (Uncounted)
    return CheckResult{
        false,
        "events are unknown for " + counted(Uncounted, "thread", "threads") +
            ", and for the loops sampled there",
        Why.empty() ? "only threads that are started through the "
                      "runtime count, so use `loopreport run`"
                    : Why};
  if (double CountedPct = 100 * Total.leastCountedShare();
      !R.Ran.Multiplexed && CountedPct < LeastCountedPct)
    return CheckResult{false,
                       "an event counted for only " + pct(CountedPct) +
                           " of the time, so it is unknown for the loops and "
                           "threads that lack over 1% of it",
                       "it counts on only some CPUs, such as the P-cores of a "
                       "hybrid CPU, so keep the program on those with taskset"};
  return CheckResult{
      !R.Ran.Multiplexed,
      R.Ran.Multiplexed ? "the events do not fit the hardware at once and were "
                          "multiplexed, so their counts are estimates"
                        : "every event was counted all the time",
      "for measured counts, ask for fewer in each run"};
}

} // namespace loopreport::report::checks
