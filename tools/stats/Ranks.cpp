//===- Ranks.cpp - Tests that assume no distribution ----------------------===//

#include "tools/stats/Ranks.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>
#include <numeric>

using namespace llvm;

namespace loopreport::stats {
namespace {

constexpr size_t MostExactPairs = 900;

/// The share of all choices of Size of the ranks whose sum is at least Distance
/// from its mean. Doubled, ranks are whole numbers.
double exactTail(ArrayRef<double> Ranks, size_t Size, double Distance) {
  size_t Sums = (2 * Ranks.size() * Size) + 1;
  std::vector<std::vector<double>> Ways(Size + 1, std::vector<double>(Sums));
  Ways[0][0] = 1;
  for (double Rank : Ranks)
    for (size_t Taken = Size, Twice = std::lround(2 * Rank); Taken > 0; --Taken)
      for (size_t Sum = Twice; Sum < Sums; ++Sum)
        Ways[Taken][Sum] += Ways[Taken - 1][Sum - Twice];
  double All = 0;
  double Far = 0;
  for (auto [Sum, Count] : enumerate(Ways[Size])) {
    All += Count;
    Far += std::abs(Sum - (Size * (Ranks.size() + 1.0))) >= 2 * Distance ? Count
                                                                         : 0;
  }
  return Far / All;
}

} // namespace

std::vector<std::vector<double>>
ranksOf(std::vector<std::vector<double>> Groups) {
  std::vector<double> Sorted;
  for (const std::vector<double> &Values : Groups)
    append_range(Sorted, Values);
  sort(Sorted);
  for (std::vector<double> &Values : Groups)
    for (double &Value : Values) {
      auto Equal = std::ranges::equal_range(Sorted, Value);
      Value = (Equal.begin() - Sorted.begin()) + ((Equal.size() + 1) / 2.0);
    }
  return Groups;
}

double mannWhitney(ArrayRef<double> A, ArrayRef<double> B) {
  if (A.size() > B.size())
    std::swap(A, B);
  std::vector<std::vector<double>> Sides = ranksOf({A.vec(), B.vec()});
  std::vector<double> Ranks = Sides[0];
  append_range(Ranks, Sides[1]);
  double Count = Ranks.size();
  double Middle = (Count + 1) / 2;
  double Distance =
      std::abs(std::accumulate(Sides[0].begin(), Sides[0].end(), 0.0) -
               (A.size() * Middle));
  if (A.size() * B.size() <= MostExactPairs)
    return exactTail(Ranks, A.size(), Distance);
  double Squares = 0;
  for (double Rank : Ranks)
    Squares += (Rank - Middle) * (Rank - Middle);
  double Variance = Squares * A.size() * B.size() / (Count * (Count - 1));
  return Distance <= 0.5
             ? 1
             : std::erfc((Distance - 0.5) / std::sqrt(2 * Variance));
}

double smallestPValue(size_t SizeA, size_t SizeB) {
  double Pairs = SizeA * SizeB;
  if (Pairs > MostExactPairs)
    return std::erfc((Pairs - 1) / 2 /
                     std::sqrt(Pairs * (SizeA + SizeB + 1) / 6));
  // Two of all the ways to choose one side.
  double PValue = 2;
  for (size_t Taken = 1; Taken <= SizeA; ++Taken)
    PValue = PValue * Taken / (SizeB + Taken);
  return std::min(PValue, 1.0);
}

std::vector<double> holm(ArrayRef<double> PValues) {
  std::vector<size_t> Order(PValues.size());
  std::iota(Order.begin(), Order.end(), 0);
  sort(Order, [&](size_t A, size_t B) { return PValues[A] < PValues[B]; });
  std::vector<double> Adjusted(PValues.size());
  double Most = 0;
  for (auto [Place, Index] : enumerate(Order))
    Adjusted[Index] = Most =
        std::clamp((PValues.size() - Place) * PValues[Index], Most, 1.0);
  return Adjusted;
}

std::optional<Interval> medianInterval(ArrayRef<double> Values, double Alpha) {
  // The number of values below the median is binomial.
  size_t Count = Values.size();
  size_t Outside = 0;
  for (double Tail = 0;; ++Outside) {
    Tail += std::exp(std::lgamma(Count + 1) - std::lgamma(Outside + 1) -
                     std::lgamma(Count - Outside + 1) -
                     (Count * std::numbers::ln2));
    if (2 * Tail > Alpha)
      break;
  }
  if (Outside == 0)
    return std::nullopt;
  std::vector<double> Sorted = Values;
  sort(Sorted);
  return Interval{Sorted[Outside - 1], Sorted[Count - Outside]};
}

double normalCritical(double Alpha) {
  return std::numbers::sqrt2 * boost::math::erfc_inv(Alpha);
}

} // namespace loopreport::stats
