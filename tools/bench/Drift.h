//===- Drift.h - How much runs differ by chance -----------------*- C++ -*-===//
//
// Drift is estimated from the shifts between one run's median and the next
// one's, in logarithms. A shift may be a real change, so a large one is left
// out. Few shifts say little, so they allow for more, up to the `drift`
// setting.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_DRIFT_H
#define LOOPREPORT_TOOLS_BENCH_DRIFT_H

#include "tools/bench/Baselines.h"

#include "llvm/ADT/StringMap.h"

namespace loopreport::bench {

/// What a baseline's runs show of one result.
struct Drift {
  /// The standard deviation of the result's shifts, or the suite's typical one
  /// if that is more. It is 0 without two runs on that kind of CPU.
  double Deviation = 0;
  /// The number of the result's own shifts behind that estimate.
  size_t Shifts = 0;
};

/// By the result's name.
llvm::StringMap<Drift> driftOf(const Baseline &Baseline);

/// The changes from a saved result that the machine alone could make, as
/// logarithms of ratios. A real change is beyond their sum.
struct Allowance {
  double ForDrift = 0;
  /// Whether ForDrift is the `drift` setting, for lack of runs to measure it.
  bool IsAssumed = false;
  /// The allowance for other programs that took more of the CPUs during the
  /// worse of the two runs.
  double ForLoad = 0;
};

/// Tests is the number of comparisons in the whole suite.
Allowance allowanceFor(const Result &New, const Result &Old, Drift Shown,
                       size_t Tests);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_DRIFT_H
