//===- Speedup.h - A ratio of times, and what it shows ----------*- C++ -*-===//
//
// `compare`, `bench` and `tune` all report a Speedup. Each has the statistical
// test that suits its data: `compare` counts samples, `bench` ranks launches,
// and `tune` pairs the runs of each round.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_STATS_SPEEDUP_H
#define LOOPREPORT_TOOLS_STATS_SPEEDUP_H

#include "tools/stats/Ratios.h"

#include "llvm/ADT/StringRef.h"

#include <cmath>
#include <optional>

namespace loopreport::stats {

enum class Verdict : uint8_t {
  Faster,
  /// The evidence rules out a large change.
  Same,
  /// The evidence neither shows a change nor rules out a large one.
  Inconclusive,
  Slower,
  /// The variant's output is wrong, so its time does not count.
  Rejected,
  /// The variant did not build, or did not run to its end.
  Failed,
  /// Only one of the two sides has a measurement.
  Missing,
  /// The variant was not measured.
  Skipped
};

llvm::StringRef name(Verdict Value);

/// Turns Inconclusive into Same. JSON and CSV give that verdict as `same`, with
/// a separate `inconclusive` field.
inline Verdict coarse(Verdict Value) {
  return Value == Verdict::Inconclusive ? Verdict::Same : Value;
}

/// How a confidence interval becomes a verdict.
struct VerdictRule {
  /// Faster or Slower needs an interval that excludes 1, and an estimate that
  /// is at least this factor from 1.
  double MinEffect = 1;
  /// Otherwise the verdict is Same if the interval is within this factor of 1,
  /// and High / Low is at most MaxWidth. Any other interval is Inconclusive.
  double EquivalenceMargin = INFINITY;
  double MaxWidth = INFINITY;
};

/// The reference's time divided by another time, so 2 means twice as fast. By
/// default nothing is known.
struct Speedup {
  /// The estimate and the ends of its confidence interval. Each is absent if it
  /// is unknown or unbounded.
  std::optional<double> Ratio;
  std::optional<double> Low;
  std::optional<double> High;
  stats::Verdict Verdict = Verdict::Inconclusive;

  static Speedup fromInterval(double Ratio, Interval Bounds, VerdictRule Rule);
  /// For something that is compared with itself.
  static Speedup identity() { return {1, 1, 1, Verdict::Same}; }

  /// An absent end is 0 or infinity here.
  Interval bounds() const { return {Low.value_or(0), High.value_or(INFINITY)}; }
  bool showsChange() const {
    return Verdict == Verdict::Faster || Verdict == Verdict::Slower;
  }
  bool isInconclusive() const { return Verdict == Verdict::Inconclusive; }
};

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_SPEEDUP_H
