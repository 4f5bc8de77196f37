//===- Events.cpp - PAPI's events, summed and divided ---------------------===//

#include "tools/report/Events.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace loopreport::report {
namespace {

/// Scale x Part / Whole. Each event goes by any of its names.
struct Ratio {
  StringLiteral Name;
  StringLiteral Part;
  StringLiteral Whole;
  double Scale = 100;
};

constexpr StringLiteral Instructions =
    "PAPI_TOT_INS perf::INSTRUCTIONS perf::PERF_COUNT_HW_INSTRUCTIONS";
constexpr StringLiteral Cycles =
    "PAPI_TOT_CYC perf::CYCLES perf::CPU-CYCLES perf::PERF_COUNT_HW_CPU_CYCLES";

/// Of those with one name, the first whose events were counted is used.
constexpr Ratio Ratios[] = {
    {"ipc", Instructions, Cycles, 1},
    {"l1_miss_pct", "PAPI_L1_DCM", "PAPI_L1_DCA PAPI_LST_INS"},
    {"l1_miss_pct", "perf::L1-DCACHE-LOAD-MISSES", "perf::L1-DCACHE-LOADS"},
    {"l2_miss_pct", "PAPI_L2_DCM", "PAPI_L2_DCA"},
    {"l2_miss_pct", "PAPI_L2_TCM", "PAPI_L2_TCA"},
    {"l3_miss_pct", "PAPI_L3_TCM", "PAPI_L3_TCA"},
    {"cache_miss_pct", "perf::CACHE-MISSES", "perf::CACHE-REFERENCES"},
    {"branch_miss_pct", "PAPI_BR_MSP", "PAPI_BR_CN PAPI_BR_INS"},
    {"branch_miss_pct", "perf::BRANCH-MISSES",
     "perf::BRANCHES perf::BRANCH-INSTRUCTIONS"},
    {"l1_misses_per_1k_instructions", "PAPI_L1_DCM", Instructions, 1000},
    {"l2_misses_per_1k_instructions", "PAPI_L2_DCM PAPI_L2_TCM", Instructions,
     1000},
    {"l3_misses_per_1k_instructions", "PAPI_L3_TCM", Instructions, 1000},
    {"tlb_misses_per_1k_instructions", "PAPI_TLB_DM", Instructions, 1000}};

/// A stretch of this many samples takes under a tenth of its events from the
/// code before it, if it is nine tenths one loop.
constexpr double LongStretch = 10;
constexpr double MostOfStretch = 0.9;

/// A count is scaled up only from this share of the time: the first if events
/// took turns, and the second if the rest was spent on another kind of core.
constexpr double LeastMultiplexedShare = 0.01;
constexpr double LeastWholeShare = 0.99;

std::optional<size_t> indexOf(const Run &Ran, StringRef Names) {
  for (StringRef Name : split(Names, ' '))
    for (auto [Index, Event] : enumerate(Ran.Events))
      if (Name.equals_insensitive(Event))
        return Index;
  return std::nullopt;
}

bool isAvailable(const Ratio &Ratio, const Run &Ran) {
  return indexOf(Ran, Ratio.Part) && indexOf(Ran, Ratio.Whole);
}

Figure divide(StringRef Name, ArrayRef<Count> Values, const Run &Ran) {
  for (const Ratio &Ratio : Ratios) {
    std::optional<size_t> PartAt = indexOf(Ran, Ratio.Part);
    std::optional<size_t> WholeAt = indexOf(Ran, Ratio.Whole);
    if (Ratio.Name != Name || !PartAt || !WholeAt)
      continue;
    Count Part = Values[*PartAt];
    Count Whole = Values[*WholeAt];
    return Part && Whole > 0U ? Figure(Ratio.Scale * *Part / *Whole)
                              : std::nullopt;
  }
  return std::nullopt;
}

/// Looks for a long stretch that is mostly the loop: the run, one of its own
/// entries, or one of a loop around it.
std::optional<bool> isMixed(const Loop &Sampled, const Report &Report) {
  if (!Sampled.Timing || !Sampled.Timing->Samples)
    return std::nullopt;
  double Self = Sampled.Timing->Self;
  if (Self >= MostOfStretch * Report.Ran.Cpu)
    return false;
  double Spacing = Self / Sampled.Timing->Samples;
  for (const Loop *At = &Sampled;
       At && At->Timing && Self >= MostOfStretch * At->Timing->Total;
       At = At->Parent ? &Report.Loops[*At->Parent] : nullptr) {
    if (!(At->Entries > 0U))
      return std::nullopt;
    if (At->Timing->Total / *At->Entries >= LongStretch * Spacing)
      return false;
  }
  return true;
}

} // namespace

void EventTally::add(const profile::Process &Owner, ArrayRef<int64_t> Values) {
  ++Parts;
  if (Values.empty())
    return;
  for (auto [Index, Name] : enumerate(Owner.Events)) {
    Sum &Total = Sums[Name];
    Total.Value += Values[Index];
    ++Total.Parts;
    if (Owner.TimedEvents) {
      Total.RunningNs += Values[Owner.Events.size() + Index];
      Total.EnabledNs += Values.back();
    }
  }
}

Count EventTally::Sum::scaled(bool Multiplexed) const {
  if (Value > INT64_MAX)
    return std::nullopt;
  if (RunningNs >= EnabledNs)
    return Value;
  double Share = RunningNs / EnabledNs;
  if (!(Share >= (Multiplexed ? LeastMultiplexedShare : LeastWholeShare)) ||
      Value / Share >= 0x1p63)
    return std::nullopt;
  return std::llround(Value / Share);
}

double EventTally::leastCountedShare() const {
  double Least = 1;
  for (const Sum &Total : make_second_range(Sums))
    if (Total.EnabledNs > 0)
      Least = std::min(Least, Total.RunningNs / Total.EnabledNs);
  return Least;
}

EventCounts EventTally::summarize(const Run &Ran) const {
  EventCounts Result;
  for (const std::string &Name : Ran.Events) {
    auto Found = Sums.find(Name);
    bool Known = Found != Sums.end() && Found->second.Parts == Parts;
    Result.Values.push_back(Known ? Found->second.scaled(Ran.Multiplexed)
                                  : std::nullopt);
  }
  for (const std::string &Name : Ran.EventRatios)
    Result.Ratios.push_back(divide(Name, Result.Values, Ran));
  return Result;
}

void describeEvents(Report &Result, const profile::Profile &Profile) {
  Run &Ran = Result.Ran;
  EventTally Total;
  for (const profile::Process &Process : Profile.Processes) {
    for (const profile::Thread &Thread : Process.Threads)
      Total.add(Process, Thread);
    if (all_of(Process.Threads, [](const profile::Thread &Thread) {
          return Thread.Events.empty();
        }))
      continue;
    Ran.Multiplexed |= Process.Multiplexed;
    for (const std::string &Name : Process.Events)
      if (!is_contained(Ran.Events, Name))
        Ran.Events.push_back(Name);
  }
  for (const Ratio &Ratio : Ratios)
    if (isAvailable(Ratio, Ran) && !is_contained(Ran.EventRatios, Ratio.Name))
      Ran.EventRatios.emplace_back(Ratio.Name);
  Result.Totals.Events = Total.summarize(Ran);
}

void markMixedEvents(Report &Result) {
  if (!Result.Ran.Events.empty())
    for (Loop &Loop : Result.Loops)
      Loop.EventsMixed = isMixed(Loop, Result);
}

} // namespace loopreport::report
