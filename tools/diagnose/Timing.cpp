//===- Timing.cpp - Findings that rest on samples -------------------------===//

#include "runtime/ProbeFormat.h"
#include "tools/diagnose/Rules.h"

#include <cmath>
#include <set>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// Where the time beyond the model's most likely goes, and what to do.
Diagnosis likelyStall(const RuleContext &C) {
  constexpr double ShortEntry = 16;
  if (const machine::Recurrence *Carried = trueRecurrence(C);
      Carried && Carried->ChasesPointers)
    return {Carried->At,
            "it follows pointers, and waits for " +
                C.statement(Carried->At, "each load"),
            "keep the elements in an array in the order of the walk, or walk "
            "several lists in one loop"};

  if ((C.Loop.bypassesVectorCode() && C.Loop.Versions.front().AlsoFallback) ||
      C.Blocked.Alias)
    if (C.Loop.IterationsPerEntry >= 4 * ShortEntry && C.Code.strided().empty())
      return {C.Loop.Where,
              "its arrays may overlap, and then each load waits for the store "
              "before it",
              "where an iteration needs the last one's result, pass it on in a "
              "local variable"};

  auto Strided = C.Code.strided();
  auto Far = find_if(Strided, [](const Stream &Stream) {
    return Stream.Kind != facts::StreamKind::Constant ||
           Stream.StepBytes >= format::CacheLineBytes;
  });
  const Stream *Missing = interchangeable(C);
  if (!Missing && Far != Strided.end())
    Missing = &*Far;
  if (Missing)
    return {Missing->Where, C.access(*Missing) + " probably misses the cache",
            Missing->UnitIn
                ? columnAdvice(C, *Missing)
                : "store the data in the order in which the loop "
                  "visits it, or work on a part that fits the cache"};

  if (!C.Machine.Forks.empty())
    return {C.Machine.Forks.front(),
            C.statement(C.Machine.Forks.front(), "the branch") +
                " may often be mispredicted",
            maySpeculate(C)
                ? "compute both sides and choose between them without a branch"
            : mayRegroup(C) ? "group the elements by case"
                            : "keep the data so that the test has the same "
                              "result for long stretches"};
  if (C.Loop.IterationsPerEntry && *C.Loop.IterationsPerEntry < ShortEntry)
    return {C.Loop.Where,
            "entries of " + rounded(*C.Loop.IterationsPerEntry) +
                " iterations cost more to start and end than to run",
            Advice("make the count a compile-time constant")
                .orElse(", or ", longerEntriesAdvice(C))};
  if (!C.count(machine::InstructionClass::Load) &&
      !C.count(machine::InstructionClass::Store))
    return {C.Loop.Where, "it does not touch memory",
            "look for subnormal numbers, and for more threads than cores"};
  return {C.Loop.Where,
          C.Loop.GBytes ? "it probably waits for its data, at " +
                              rounded(*C.Loop.GBytes) + " GB/s"
                        : "it probably waits for its data",
          "move less data: use smaller types, or do all the work that an "
          "element is ready for while it is in the cache"};
}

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

} // namespace

RuleResult stalled(const RuleContext &C) {
  constexpr double LeastSamples = 100;
  Figure Own = C.ownSeconds();
  if (!Own || !C.Loop.MeasuredCycles || !(C.Loop.ModelledSeconds > 0.0) ||
      *Own <= 2 * *C.Loop.ModelledSeconds)
    return std::nullopt;
  // A loop that mostly calls others is not held up by its own instructions.
  const Time &Spent = *C.Loop.Timing;
  if (Spent.Samples * *Own / Spent.Self < LeastSamples ||
      2 * *Own < Spent.Total)
    return std::nullopt;
  const Differential *Replayed = C.Loop.Replayed.get();
  if (Replayed && Replayed->By != Bound::Memory &&
      Replayed->By != Bound::Unclear)
    return std::nullopt;
  Diagnosis Found = likelyStall(C);
  Found.Message =
      formatv("an iteration takes {0} cycles, against {1} with its data in L1 "
              "and no branch misses: {2}",
              rounded(*C.Loop.MeasuredCycles),
              rounded(*C.Loop.MeasuredCycles * *C.Loop.ModelledSeconds / *Own),
              Found.Message);
  Found.ShareLost =
      (Replayed && Replayed->Speedup ? *Own * (1 - 1 / *Replayed->Speedup)
                                     : *Own - *C.Loop.ModelledSeconds) /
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
