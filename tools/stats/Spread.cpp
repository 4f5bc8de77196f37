//===- Spread.cpp - How repeated measurements vary ------------------------===//

#include "tools/stats/Spread.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace loopreport::stats {

double mean(ArrayRef<double> Values) {
  return std::accumulate(Values.begin(), Values.end(), 0.0) / Values.size();
}

double median(ArrayRef<double> Values) {
  assert(!Values.empty() && "nothing has no median");
  std::vector<double> Sorted = Values;
  sort(Sorted);
  return std::midpoint(Sorted[(Sorted.size() - 1) / 2],
                       Sorted[Sorted.size() / 2]);
}

double squaredDistances(ArrayRef<double> Values) {
  double Mean = mean(Values);
  double Sum = 0;
  for (double Value : Values)
    Sum += (Value - Mean) * (Value - Mean);
  return Sum;
}

double deviation(ArrayRef<double> Values, uint64_t Zeros) {
  double Own = Values.size();
  double Size = Own + Zeros;
  double Mean = mean(Values);
  return std::sqrt(
      (squaredDistances(Values) + Mean * Mean * Own * Zeros / Size) / Size);
}

Spread spreadOf(ArrayRef<double> Values, size_t Outliers, size_t Ranges) {
  Spread Result;
  Result.Values = Values;
  double Middle = median(Values);
  std::vector<uint32_t> Nearest(Values.size());
  std::iota(Nearest.begin(), Nearest.end(), 0);
  sort(Nearest, [&](uint32_t A, uint32_t B) {
    return std::pair(std::abs(Values[A] - Middle), A) <
           std::pair(std::abs(Values[B] - Middle), B);
  });
  std::vector<double> Kept;
  for (uint32_t Index : Nearest)
    if (Kept.size() < 2 || Kept.size() + Outliers < Values.size())
      Kept.push_back(Values[Index]);
    else
      Result.Outliers.push_back(Index);
  sort(Result.Outliers);

  Result.Median = median(Kept);
  Result.Min = *std::ranges::min_element(Kept);
  Result.Max = *std::ranges::max_element(Kept);
  double Range = Result.Max - Result.Min;
  if (Kept.size() > 1)
    Result.Deviation = std::sqrt(squaredDistances(Kept) / (Kept.size() - 1));
  if (Kept.size() > 1 && Result.Median > 0)
    Result.RangePct = 100 * Range / Result.Median;
  Result.Histogram.resize(Range > 0 ? Ranges : 1);
  for (double Value : Kept)
    ++Result.Histogram[Range > 0 ? std::min<size_t>((Value - Result.Min) /
                                                        Range * Ranges,
                                                    Ranges - 1)
                                 : 0];
  return Result;
}

} // namespace loopreport::stats
