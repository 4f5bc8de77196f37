//===- Speedups.cpp - Whether one time differs from another ---------------===//

#include "tools/compare/Speedups.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

constexpr double Alpha = 0.05;
constexpr double LeastShareOfAlpha = 1e-4;
/// Starting and ending a process can take this much longer one time than
/// another.
constexpr double WallJitter = 0.005;
/// An interval that holds 1 is inconclusive if it also holds this factor.
constexpr double WideFactor = 1.4;

/// What one of its samples adds to its mean time.
double secondsPerSample(const Evidence &Evidence) {
  if (Evidence.Samples > 0.0)
    return stats::mean(Evidence.Times) / *Evidence.Samples;
  return Evidence.In->Ran.Cpu / Evidence.In->Totals.Samples /
         Evidence.Times.size();
}

/// What the clock or the samples alone allow.
stats::Interval measurementError(const Evidence &A, const Evidence &B,
                                 double Miss) {
  if (A.Samples)
    return stats::countRatio(*A.Samples, *B.Samples, Miss)
        .times(secondsPerSample(A) / secondsPerSample(B));
  return {A.seconds() / (B.seconds() + WallJitter),
          (A.seconds() + WallJitter) / B.seconds()};
}

/// From the least to the greatest ratio of one repeat of each.
stats::Interval extremes(const Evidence &A, const Evidence &B) {
  auto [LeastA, MostA] = std::ranges::minmax(A.Times);
  auto [LeastB, MostB] = std::ranges::minmax(B.Times);
  return {LeastA > 0 ? LeastA / MostB : 0,
          LeastB > 0 ? MostA / LeastB : INFINITY};
}

bool hasSpread(const Evidence &Evidence) {
  return Evidence.Times.size() >= LeastRepeats &&
         !is_contained(Evidence.Times, 0);
}

} // namespace

Evidence::Evidence(const Report &In)
    : In(&In), Times(In.Ran.Stability ? In.Ran.Stability->Values
                                      : std::vector{In.Ran.Wall}) {}

Evidence Evidence::cpuTime(const Report &Report) {
  Evidence Cpu(Report);
  Cpu.Times = Report.Ran.CpuByRepeat.empty() ? std::vector{Report.Ran.Cpu}
                                             : Report.Ran.CpuByRepeat;
  return Cpu;
}

Evidence Evidence::none(const Report &Report) {
  Evidence Evidence(Report);
  Evidence.Times.assign(Evidence.Times.size(), 0);
  Evidence.Samples = 0;
  return Evidence;
}

void Evidence::add(const Time &Spent, Reading Readings::*Which) {
  Readings Only = Spent.readings();
  for (auto [Seconds, Repeat] :
       zip(Times,
           Spent.Repeats.empty() ? ArrayRef(Only) : ArrayRef(Spent.Repeats))) {
    Seconds += (Repeat.*Which).Seconds;
    *Samples += (Repeat.*Which).Samples;
  }
}

double Evidence::seconds() const { return stats::median(Times); }

bool isTimed(const Loop &Loop, const Report &Report) {
  return Report.timesLoops() && Loop.Timing &&
         (Loop.Fate == Status::Loop || Loop.Fate == Status::LibraryCall);
}

Speedup judge(const Evidence &Reference, const Evidence &Other,
              const Comparison &Allowing) {
  double From = Reference.seconds();
  double To = Other.seconds();
  if ((From <= 0 && To <= 0) || Reference.In->Ran.ClockRefused ||
      Other.In->Ran.ClockRefused)
    return {};
  double Share = !Reference.Samples ? 1
                                    : std::max(From / Reference.In->Ran.Wall,
                                               To / Other.In->Ran.Wall);
  double Miss = Alpha * (Share < 1 ? std::max(Share, LeastShareOfAlpha) : 1);

  stats::Interval Measured = measurementError(Reference, Other, Miss);
  stats::Interval Bounds = Measured.widened(1 + Allowing.NoisePct / 100)
                               .with(extremes(Reference, Other));
  // Repeats can narrow that, unless they are too few to be as sure.
  if (hasSpread(Reference) && hasSpread(Other))
    Bounds = Bounds.within(
        Measured.with(stats::meanRatio(Reference.Times, Other.Times, Miss))
            .widened(1 + Allowing.RepeatedNoisePct / 100));
  if (From > 0 && To > 0)
    Bounds = Bounds.with({From / To, From / To});
  return Speedup::fromInterval(From / To, Bounds,
                               {.EquivalenceMargin = WideFactor});
}

} // namespace loopreport::compare
