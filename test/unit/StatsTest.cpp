//===- StatsTest.cpp - Spreads and intervals ------------------------------===//

#include "tools/stats/Effects.h"
#include "tools/stats/Ratios.h"
#include "tools/stats/Spread.h"

#include <gmock/gmock.h>

#include <cmath>

using namespace loopreport::stats;
using testing::ElementsAre;

TEST(Spread, LeavesOutTheValuesFarthestFromTheMedian) {
  Spread Of = spreadOf({4, 100, 2, 1, 5}, 1, 4);
  EXPECT_THAT(Of.Outliers, ElementsAre(1));
  EXPECT_EQ(Of.Median, 3);
  EXPECT_EQ(Of.RangePct, 100.0 * 4 / 3);
  EXPECT_DOUBLE_EQ(*Of.Deviation, std::sqrt((4 + 1 + 1 + 4) / 3.0));
  EXPECT_THAT(Of.Histogram, ElementsAre(1, 1, 0, 2));
}

TEST(Spread, CopesWithEqualValuesAndTooManyOutliers) {
  EXPECT_THAT(spreadOf({2, 2, 2}, 0, 10).Histogram, ElementsAre(3));
  EXPECT_THAT(spreadOf({1, 2, 9}, 5, 1).Outliers, ElementsAre(2));
  EXPECT_EQ(spreadOf({0, 0, 1}, 0, 1).RangePct, std::nullopt);
}

// At each end, the counts that were seen or more extreme ones have a binomial
// probability of Alpha / 2.
TEST(CountRatio, HasExactTails) {
  auto Tail = [](int From, int To, int Trials, double Odds) {
    double Sum = 0;
    for (int K = From; K <= To; ++K)
      Sum += std::exp(std::lgamma(Trials + 1) - std::lgamma(K + 1) -
                      std::lgamma(Trials - K + 1) + K * std::log(Odds) -
                      Trials * std::log1p(Odds));
    return Sum;
  };
  for (auto [A, B] : {std::pair(1, 1), {11, 21}, {400, 37}}) {
    Interval Bounds = countRatio(A, B, 0.05);
    EXPECT_NEAR(Tail(A, A + B, A + B, Bounds.Low), 0.025, 1e-9);
    EXPECT_NEAR(Tail(0, A, A + B, Bounds.High), 0.025, 1e-9);
  }
  EXPECT_EQ(countRatio(0, 9, 0.05).Low, 0);
  EXPECT_EQ(countRatio(9, 0, 0.05).High, INFINITY);
}

// The logarithms are 1, 2, 3 and 0, 1, 2, each with a variance of 1. Student's
// 97.5% point for 4 degrees of freedom is 2.776.
TEST(MeanRatio, IsStudentsIntervalOfTheLogarithms) {
  Interval Bounds = meanRatio({std::exp(1), std::exp(2), std::exp(3)},
                              {1, std::exp(1), std::exp(2)}, 0.05);
  EXPECT_NEAR(std::log(Bounds.Low), 1 - 2.776 * std::sqrt(2 / 3.0), 1e-3);
  EXPECT_NEAR(std::log(Bounds.High), 1 + 2.776 * std::sqrt(2 / 3.0), 1e-3);
}

// The means are 2, 4, 3 and 5, so the sums of squares are 8 between the first
// grouping's two groups, 2 between the second's, 8 within the points and 18 in
// all. With 4 degrees of freedom, noise has a mean square of 2. F is then 4, so
// t is 2, whose two-sided tail is 1 - 2.5 / sqrt(8).
TEST(Variation, IsAnAnalysisOfVarianceAgainstTheRepeats) {
  std::vector<std::vector<double>> Points = {{1, 3}, {3, 5}, {2, 4}, {4, 6}};
  Variation Whole(Points);
  EXPECT_NEAR(Whole.of({0, 1, 0, 1}).Share, (8 - 2) / 18.0, 1e-12);
  EXPECT_NEAR(Whole.of({0, 1, 0, 1}).Chance, 1 - 2.5 / std::sqrt(8), 1e-12);
  EXPECT_NEAR(Whole.of({0, 0, 1, 1}).Share, 0, 1e-12);
  EXPECT_NEAR(*Whole.noiseShare(), 7 * 2 / 18.0, 1e-12);
  EXPECT_EQ(Whole.of({0, 0, 0, 0}).Chance, 1);
}
