//===- Ranks.h - Tests that assume no distribution --------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_STATS_RANKS_H
#define LOOPREPORT_TOOLS_STATS_RANKS_H

#include "tools/stats/Ratios.h"

#include <optional>
#include <vector>

namespace loopreport::stats {

/// Replaces each value by its rank among all the values, from 1. Ties share
/// their mean rank.
std::vector<std::vector<double>>
ranksOf(std::vector<std::vector<double>> Groups);

/// The two-sided p-value of Mann and Whitney's test; neither side is empty. It
/// is exact, ties included, up to 900 pairs. Beyond that it is the normal
/// approximation, corrected for ties and continuity.
double mannWhitney(llvm::ArrayRef<double> A, llvm::ArrayRef<double> B);

/// The smallest p-value that mannWhitney() can give for those sizes without
/// ties.
double smallestPValue(size_t SizeA, size_t SizeB);

/// Holm's adjusted p-values. Rejecting those below a level keeps the
/// family-wise error rate within that level.
std::vector<double> holm(llvm::ArrayRef<double> PValues);

/// A distribution-free confidence interval of the median, at level Alpha.
/// Absent if there are too few values.
std::optional<Interval> medianInterval(llvm::ArrayRef<double> Values,
                                       double Alpha);

/// The two-sided critical value of the standard normal distribution at level
/// Alpha.
double normalCritical(double Alpha);

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_RANKS_H
