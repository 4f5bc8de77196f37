//===- Ratios.h - Confidence intervals of ratios ----------------*- C++ -*-===//
//
// Each interval is for the ratio A / B, and misses the true ratio with
// probability Alpha.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_STATS_RATIOS_H
#define LOOPREPORT_TOOLS_STATS_RATIOS_H

#include "llvm/ADT/ArrayRef.h"

#include <algorithm>

namespace loopreport::stats {

/// Low may be 0, and High infinite.
struct Interval {
  double Low = 1;
  double High = 1;

  Interval times(double Factor) const { return {Low * Factor, High * Factor}; }
  /// Divides Low and multiplies High by that factor.
  Interval widened(double By) const { return {Low / By, High * By}; }
  Interval with(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  Interval within(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
};

/// The two-sided critical value of Student's t at level Alpha.
double studentCritical(double Alpha, double Freedom);

/// The interval for the ratio of two Poisson means. Given their sum, A is
/// binomial, so this is the Clopper-Pearson interval expressed as odds.
Interval countRatio(double A, double B, double Alpha);

/// The interval for a ratio of geometric means: Student's interval of the
/// logarithms, with a pooled variance. It needs three or more positive values
/// in all.
Interval meanRatio(llvm::ArrayRef<double> A, llvm::ArrayRef<double> B,
                   double Alpha);

/// The paired interval, for two or more pairs that were each measured together:
/// Student's interval of the logarithms of their ratios. Drift between pairs
/// does not widen it.
Interval pairedRatio(llvm::ArrayRef<double> A, llvm::ArrayRef<double> B,
                     double Alpha);

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_RATIOS_H
