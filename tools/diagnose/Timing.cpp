//===- Timing.cpp - Findings that rest on samples -------------------------===//

#include "tools/diagnose/Causes.h"
#include "tools/diagnose/Gains.h"
#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

#include <cmath>
#include <set>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// \p Inner, or the loop around it, whose iterations OpenMP shares out.
const Loop *sharedLoop(const RuleContext &C, const Loop &Inner) {
  for (const Loop *At = &Inner; At; At = C.parentOf(*At))
    if (C.isShared(*At))
      return At;
  return nullptr;
}

/// After `nowait`, a later loop may count on each thread having the same
/// iterations as in \p Shared.
bool mayRelyOnSchedule(const RuleContext &C, const Loop &Shared) {
  constexpr uint32_t NearbyLines = 30;
  ArrayRef<StringRef> Lines = C.In.Text.lines(Shared.Where.File);
  return any_of(
      Lines.take_front(Shared.Where.Line + NearbyLines)
          .take_back(2 * NearbyLines),
      [](StringRef Line) { return Line.contains_insensitive("nowait"); });
}

/// How many threads could have shared the loop's work. OpenMP's threads and
/// MPI's ranks all could. Other threads are a team only if they spend a good
/// part of the run in the same loops, and a thread with a job of its own is not
/// in it.
uint64_t teamSize(const RuleContext &C) {
  constexpr double LeastSharedPct = 10;
  const Report &Whole = C.In.Whole;
  if (Whole.Totals.Wait && Whole.Totals.Wait->Seconds > 0)
    return C.Ran.Threads;
  double SharedPct = 0;
  std::set<uint32_t> Team;
  std::set<uint32_t> Others;
  for (const Loop &Other : Whole.Loops) {
    if (!Other.Timing)
      continue;
    bool Shared = Other.Timing->Threads > 1;
    if (Shared && sharedLoop(C, Other))
      return C.Ran.Threads;
    SharedPct += Shared ? Other.Timing->CoveragePct : 0;
    for (const Portion &Thread : Other.Timing->ByThread)
      (Shared ? Team : Others).insert(Thread.first);
  }
  const Time &Spent = *C.Loop.Timing;
  if (Spent.Threads <= 1 && SharedPct < LeastSharedPct)
    return 1;
  for (const Portion &Thread : Spent.ByThread)
    Team.insert(Thread.first);
  uint64_t Helpers =
      count_if(Others, [&](uint32_t Thread) { return !Team.contains(Thread); });
  return std::max(C.Ran.Threads - std::min(Helpers, C.Ran.Threads),
                  std::min<uint64_t>(Team.size(), C.Ran.Threads));
}

/// Arguments may hold secrets, which each view hides in its own way, so the
/// command is not repeated here.
std::string explainCommand(const Run &Ran) {
  return "loopreport run --explain -- " +
         (Ran.Command.size() == 1 && Ran.Processes == 1
              ? commandLine(Ran.Command)
              : "COMMAND");
}

} // namespace

RuleResult stalled(const RuleContext &C) {
  constexpr double LeastSamples = 100;
  const Causes *Traced =
      C.Loop.Traced && C.Loop.Traced->Seconds ? C.causes() : nullptr;
  Figure Own = C.ownSeconds();
  if (Own)
    *Own -= std::min(*Own, C.Loop.OwnSystem.value_or(0));
  Figure Modelled = modelledSeconds(C);
  if (!Own || !(Modelled > 0.0) || *Own <= 2 * *Modelled ||
      (Traced && Traced->Unexplained < 0.5))
    return std::nullopt;
  if (Traced && !C.Loop.Traced->Totals.level())
    Traced = nullptr;
  // A loop that mostly calls others is not held up by its own instructions.
  const Time &Spent = *C.Loop.Timing;
  if (Spent.Samples * *Own / Spent.Self < LeastSamples ||
      2 * *Own < Spent.Total)
    return std::nullopt;
  const Differential *Replayed = C.Loop.Replayed.get();
  if (Replayed && Replayed->By != Bound::Memory &&
      Replayed->By != Bound::Unclear)
    return std::nullopt;

  Diagnosis Found{C.Loop.Where, ""};
  Figure Cycles = C.Loop.MeasuredCycles;
  Found.Message = Cycles
                      ? formatv("an iteration takes {0} cycles, against {1}",
                                rounded(*Cycles),
                                rounded(*Cycles * *Modelled / *C.ownSeconds()))
                            .str()
                      : formatv("it takes {0} times as long as it would",
                                rounded(*Own / *Modelled))
                            .str();
  Found.Message += " with its data in L1 and no branch misses; ";
  Found.Message += Traced ? "its trace shows no cause that would cost that much"
                   : C.Ran.Explained
                       ? "the traces saw too little of it to show the cause"
                       : "samples cannot show the cause";
  Found.Fixes =
      Traced ? byHand("check whether other work shared its core, or lowered "
                      "the clock; `loopreport run --counters` can show more "
                      "where the machine has hardware counters",
                      {"investigate"})
             : byHand("to find the cause, run `" + explainCommand(C.Ran) + "`" +
                          (C.Ran.Explained
                               ? " with an input on which this loop runs longer"
                               : ""),
                      {"explain"});
  Found.Fixes.Fixes.front().Manual->InLoop = false;
  Found.ShareLost =
      (Replayed && Replayed->Speedup ? *Own * (1 - 1 / *Replayed->Speedup)
       : Traced                      ? *Own * Traced->Unexplained
                                     : *Own - *Modelled) /
      Spent.Self;
  return Found;
}

RuleResult imbalanced(const RuleContext &C) {
  constexpr double Limit = 1.5;
  if (!C.Ran.Team || !C.Loop.Timing || !C.Loop.Timing->supportsRates())
    return std::nullopt;
  const Time &Spent = *C.Loop.Timing;
  uint64_t Threads = std::max<uint64_t>(teamSize(C), 1);
  double Mean = Spent.Self / Threads;
  // Chance alone gives some thread more samples than the others.
  if (Spent.MaxThread <= Limit * Mean ||
      Spent.MaxThread - Spent.MaxThreadError.value_or(0) <= Mean)
    return std::nullopt;

  Diagnosis Found{C.Loop.Where, "", ""};
  Found.ShareLost = 1 - Mean / Spent.MaxThread;
  Found.Message =
      Spent.Threads == 1
          ? formatv("all its time is on one of the {0} threads", Threads).str()
          : formatv("its slowest thread takes {0} times the mean of the {1}",
                    rounded(Spent.MaxThread / Mean), Threads)
                .str();
  const Loop *Shared = sharedLoop(C, C.Loop);
  if (Shared && !mayRelyOnSchedule(C, *Shared)) {
    Found.Fixes = byHand(
        "put `schedule(dynamic)` on the OpenMP loop" + C.at(Shared->Where) +
            ", with a chunk size if its iterations are short",
        {"add-clause", "schedule(dynamic)", Shared->Where.Line});
  } else if (!Shared && Spent.Threads == 1 && C.Ran.Processes < C.Ran.Threads) {
    Found.Fixes = parallelAdvice(C);
    if (Found.Fixes.empty()) {
      Found.Fixes = "neither it nor a loop around it can be shared out as it "
                    "stands, so give the other threads other work meanwhile";
      Found.ShareLost.reset();
    }
  } else {
    Found.Fixes = "divide the work by its cost, or hand it out in smaller "
                  "pieces as each thread or rank becomes free";
  }
  return Found;
}

RuleResult nonInnermost(const RuleContext &C) {
  if (C.Loop.Innermost || !C.Loop.Timing)
    return std::nullopt;
  // Time in callees is the finding `calls`.
  const Time &Spent = *C.Loop.Timing;
  if (2 * *C.ownSeconds() < Spent.Self)
    return std::nullopt;
  Diagnosis Found{
      C.Loop.Where,
      formatv("{0:F0}% of the time of this nest is outside its inner "
              "loops, where nothing is vectorized",
              100 * Spent.Self / Spent.Total),
      "give the inner loops more to do on each entry"};
  if (mayRegroup(C))
    Found.Fixes +=
        ", or move the statements outside them to a loop of their own";
  constexpr double ShortEntry = 32;
  auto Short = find_if(C.Children, [](const Loop *Inner) {
    Figure Trips = Inner->IterationsPerEntry;
    return Trips && *Trips < ShortEntry && *Trips == std::floor(*Trips);
  });
  if (Short == C.Children.end())
    return Found;
  const Loop &Inner = **Short;
  std::string Trips = rounded(*Inner.IterationsPerEntry);
  Found.Fixes =
      formatv("{0} runs only {1} per entry: {2}, so that it is unrolled",
              C.loopAt(Inner.Where), Trips,
              C.around(Inner.Where).bound() == Trips
                  ? "put `#pragma GCC unroll " + Trips + "` before it"
                  : "make that count a compile-time constant");
  return Found;
}

} // namespace loopreport::diagnose
