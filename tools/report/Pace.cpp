//===- Pace.cpp - A loop's mean pace, from a few glimpses -----------------===//

#include "tools/report/Pace.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace llvm;

namespace loopreport::report {
namespace {

/// Shorter replays are slowed by their cold start.
constexpr double LeastSeconds = 0.002;
/// The share of the run that may follow the last trace.
constexpr double MostUnseenShare = 0.5;
/// How far the changes between traces may put the mean out.
constexpr double MostDoubt = 0.1;

} // namespace

std::optional<double> meanPace(std::vector<Pace> Paces,
                               std::vector<double> Moments, double End) {
  sort(Moments);
  std::ranges::sort(Paces, {}, &Pace::Moment);
  double Seconds = 0;
  double Weights = 0;
  double Sum = 0;
  double Doubt = 0;
  for (auto [Index, Own] : enumerate(Paces)) {
    auto [First, Next] = std::ranges::equal_range(Moments, Own.Moment);
    double From =
        First == Moments.begin() ? 0 : std::midpoint(First[-1], Own.Moment);
    double To = Next == Moments.end() ? End : std::midpoint(Own.Moment, *Next);
    double Weight = Own.Share * (To - From);
    Seconds += Own.Seconds;
    Weights += Weight;
    Sum += Weight * Own.InstructionsPerSecond;
    // The pace may have changed at any time since the trace before, and may
    // change as much again after the last.
    if (Index)
      Doubt += Weight / (Next == Moments.end() ? 1 : 4) *
               std::abs(Own.InstructionsPerSecond -
                        Paces[Index - 1].InstructionsPerSecond);
  }
  if (Seconds < LeastSeconds || !(Sum > 0) || Doubt > MostDoubt * Sum ||
      Moments.back() < (1 - MostUnseenShare) * End)
    return std::nullopt;
  return Sum / Weights;
}

} // namespace loopreport::report
