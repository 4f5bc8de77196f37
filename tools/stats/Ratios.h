//===- Ratios.h - Confidence intervals of ratios ----------------*- C++ -*-===//
//
// Each is of A over B, and misses the true ratio with probability Alpha.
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
  /// By a factor at each end.
  Interval widened(double By) const { return {Low / By, High * By}; }
  Interval with(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
  Interval within(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
};

/// The value that Student's t is beyond, either way, with probability Alpha.
double studentCritical(double Alpha, double Freedom);

/// Of the means of two Poisson counts. Given their sum, A is binomial, so this
/// is Clopper and Pearson's interval, as odds.
Interval countRatio(double A, double B, double Alpha);

/// Of the geometric means of positive values, three or more in all: Student's
/// interval of their logarithms, with a pooled variance.
Interval meanRatio(llvm::ArrayRef<double> A, llvm::ArrayRef<double> B,
                   double Alpha);

/// The same for two or more pairs that were each measured together: Student's
/// interval of the logarithms of their ratios, which drift does not widen.
Interval pairedRatio(llvm::ArrayRef<double> A, llvm::ArrayRef<double> B,
                     double Alpha);

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_RATIOS_H
