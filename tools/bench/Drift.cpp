//===- Drift.cpp - How much runs differ by chance -------------------------===//

#include "tools/bench/Drift.h"

#include "tools/bench/Sampling.h"
#include "tools/bench/Units.h"
#include "tools/stats/Ranks.h"
#include "tools/stats/Spread.h"

#include <cmath>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr size_t MostShifts = 20;
/// The median size of a normal value, in standard deviations.
constexpr double MedianSize = 0.6745;
/// A shift counts as a real change, and not as drift, if it is over
/// MostDeviations. It also does if the two runs' samples do not overlap and it
/// is over Largest (25%), or over LargestOfFew (10%) when there are too few
/// shifts for a deviation.
constexpr double MostDeviations = 4;
constexpr size_t FewestForDeviation = 3;
constexpr double Largest = 0.223;
constexpr double LargestOfFew = 0.095;
/// A drift is estimated from few runs, so it is never trusted to be smaller.
constexpr double LeastDriftDeviations = 3;
/// The part of FamilyAlpha that is left to a drift of the whole machine.
constexpr double MachineAlpha = FamilyAlpha / 2;
/// A preempted program waits for a time slice of each other one on its CPU.
/// This is four slices of 4 ms.
constexpr double LongestWaitSeconds = 0.016;
/// Programs that share a CPU also evict each other's data, which adds CPU time.
constexpr double LoadMargin = 1.2;

struct Shift {
  double Size = 0;
  /// Whether no sample of one run reaches the other's.
  bool Apart = false;
};

/// The factor by which Worse got less of the CPUs than Better, as far as its
/// preemptions can account for that. A program that sleeps more, or uses fewer
/// threads, is not preempted for it.
double slowdownByLoad(const Result &Worse, const Result &Better) {
  if (!Worse.Usage || !Better.Usage || Worse.Usage->Cpus <= 0)
    return 1;
  double Slowdown = Better.Usage->Cpus / Worse.Usage->Cpus;
  double WaitingShare = Worse.Usage->PreemptionRate * LongestWaitSeconds;
  if (WaitingShare < 1)
    Slowdown = std::min(Slowdown, 1 / (1 - WaitingShare));
  return std::max(Slowdown, 1.0);
}

/// The logarithm of slowdownByLoad(), for whichever of the two is worse.
double loadBetween(const Result &Old, const Result &New) {
  bool NewIsWorse = (stats::median(New.Samples) > stats::median(Old.Samples)) !=
                    (New.Better == Direction::Higher);
  return std::log(NewIsWorse ? slowdownByLoad(New, Old)
                             : slowdownByLoad(Old, New));
}

Shift shiftBetween(const Result &Old, const Result &New) {
  auto [OldLeast, OldMedian, OldMost] = Old.extent();
  auto [NewLeast, NewMedian, NewMost] = New.extent();
  double Size = std::abs(std::log(NewMedian / OldMedian));
  // Load has an allowance of its own.
  return {std::min(Size, std::abs(Size - loadBetween(Old, New))),
          OldMost < NewLeast || NewMost < OldLeast};
}

std::vector<Shift> shiftsOf(const Result &Latest, const Baseline &Baseline) {
  std::vector<Shift> Shifts;
  const Result *Later = nullptr;
  for (const Run &Run : reverse(Baseline.History)) {
    const Result *Own = Run.find(Latest.Name);
    if (!Own || !Own->measured() || !Own->isBaselineFor(Latest) ||
        Run.On.Cpu != Baseline.Latest.On.Cpu)
      continue;
    if (Later)
      Shifts.push_back(shiftBetween(*Own, *Later));
    Later = Own;
    if (Shifts.size() == MostShifts)
      break;
  }
  return Shifts;
}

} // namespace

StringMap<Drift> driftOf(const Baseline &Baseline) {
  StringMap<Drift> Drifts;
  std::vector<double> All;
  for (const Result &Result : Baseline.Latest.Results) {
    std::vector<Shift> Shifts = shiftsOf(Result, Baseline);
    std::vector<double> Sizes;
    Sizes.reserve(Shifts.size());
    for (Shift Shift : Shifts)
      Sizes.push_back(Shift.Size);
    bool AreFew = Shifts.size() < FewestForDeviation;
    double Usual =
        AreFew ? INFINITY : MostDeviations * stats::median(Sizes) / MedianSize;
    erase_if(Shifts, [&](Shift Shift) {
      return Shift.Size > Usual ||
             (Shift.Apart && Shift.Size > (AreFew ? LargestOfFew : Largest));
    });
    Drifts[Result.Name].Shifts = Shifts.size();
    double &Deviation = Drifts[Result.Name].Deviation;
    for (Shift Shift : Shifts) {
      Deviation += Shift.Size * Shift.Size / Shifts.size();
      if (!all_equal(Result.Samples))
        All.push_back(Shift.Size);
    }
    Deviation = std::sqrt(Deviation);
  }
  double Typical = All.empty() ? 0 : stats::median(All) / MedianSize;
  // A figure that never varies, such as a size, does not drift with the times.
  for (const Result &Result : Baseline.Latest.Results)
    if (!all_equal(Result.Samples))
      Drifts[Result.Name].Deviation =
          std::max(Drifts[Result.Name].Deviation, Typical);
  return Drifts;
}

Allowance allowanceFor(const Result &New, const Result &Old, Drift Shown,
                       size_t Tests) {
  Allowance Allowed;
  Allowed.ForDrift =
      Shown.Deviation * std::max(stats::normalCritical(FamilyAlpha / Tests),
                                 LeastDriftDeviations);
  // The machine's speed has no part in an exact figure, or in a size.
  if ((all_equal(New.Samples) && all_equal(Old.Samples)) ||
      (isSizeUnit(New.Unit) && New.Better == Direction::Lower))
    return Allowed;

  double Assumed = std::log1p(New.DriftPct / 100);
  double Possible =
      Shown.Shifts
          ? Shown.Deviation * stats::studentCritical(MachineAlpha, Shown.Shifts)
          : INFINITY;
  Allowed.IsAssumed = Assumed < Possible && Assumed > Allowed.ForDrift;
  Allowed.ForDrift = std::max(Allowed.ForDrift, std::min(Assumed, Possible));
  Allowed.ForLoad = LoadMargin * loadBetween(Old, New);
  return Allowed;
}

} // namespace loopreport::bench
