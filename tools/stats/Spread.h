//===- Spread.h - How repeated measurements vary ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_STATS_SPREAD_H
#define LOOPREPORT_TOOLS_STATS_SPREAD_H

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace loopreport::stats {

/// Values is not empty, here and below.
double mean(llvm::ArrayRef<double> Values);
double median(llvm::ArrayRef<double> Values);
/// The sum of the squared distances from the mean.
double squaredDistances(llvm::ArrayRef<double> Values);

/// The standard deviation of a population: Values, and so many more Zeros.
double deviation(llvm::ArrayRef<double> Values, uint64_t Zeros = 0);

struct Spread {
  /// In the order they were measured, outliers included.
  std::vector<double> Values;
  /// Indices into Values of those that the rest of this leaves out.
  std::vector<uint32_t> Outliers;

  double Median = 0;
  double Min = 0;
  double Max = 0;
  /// The sample standard deviation; absent for one value.
  std::optional<double> Deviation;
  /// (Max - Min) / Median.
  std::optional<double> RangePct;
  /// How many fall in each of equal ranges from Min to Max; the last holds Max.
  std::vector<uint32_t> Histogram;
};

/// Leaves out the Outliers values that are farthest from the median, but keeps
/// two. Equal values make one range.
Spread spreadOf(llvm::ArrayRef<double> Values, size_t Outliers, size_t Ranges);

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_SPREAD_H
