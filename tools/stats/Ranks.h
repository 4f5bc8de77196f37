//===- Ranks.h - Tests that assume no distribution --------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_STATS_RANKS_H
#define LOOPREPORT_TOOLS_STATS_RANKS_H

#include "tools/stats/Ratios.h"

#include <optional>
#include <vector>

namespace loopreport::stats {

/// Each value's place among all of them, from 1. Equal ones share the mean of
/// theirs.
std::vector<std::vector<double>>
ranksOf(std::vector<std::vector<double>> Groups);

/// The two-sided p-value of Mann and Whitney's test; neither side is empty. It
/// is exact, ties included, up to 900 pairs. Beyond that it is the normal
/// approximation, corrected for ties and continuity.
double mannWhitney(llvm::ArrayRef<double> A, llvm::ArrayRef<double> B);

/// What that gives if all of one side lies beyond all of the other.
double smallestPValue(size_t SizeA, size_t SizeB);

/// Holm's adjusted p-values: of those below any level, all are true findings
/// but with that probability.
std::vector<double> holm(llvm::ArrayRef<double> PValues);

/// Two of the values that hold the median between them with probability at
/// least 1 - Alpha; absent if there are too few.
std::optional<Interval> medianInterval(llvm::ArrayRef<double> Values,
                                       double Alpha);

/// How many standard deviations either way a normal value is beyond with
/// probability Alpha.
double normalCritical(double Alpha);

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_RANKS_H
