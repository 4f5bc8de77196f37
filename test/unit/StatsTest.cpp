//===- StatsTest.cpp - Spreads and intervals ------------------------------===//

#include "tools/stats/Effects.h"
#include "tools/stats/Ranks.h"
#include "tools/stats/Ratios.h"
#include "tools/stats/Speedup.h"
#include "tools/stats/Spread.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

using namespace loopreport::stats;
using testing::ElementsAre;

TEST(Spread, LeavesOutTheValuesFarthestFromTheMedian) {
  Spread Spread = spreadOf({4, 100, 2, 1, 5}, 1, 4);
  EXPECT_THAT(Spread.Outliers, ElementsAre(1));
  EXPECT_EQ(Spread.Median, 3);
  EXPECT_EQ(Spread.RangePct, 100.0 * 4 / 3);
  EXPECT_DOUBLE_EQ(*Spread.Deviation, std::sqrt((4 + 1 + 1 + 4) / 3.0));
  EXPECT_THAT(Spread.Histogram, ElementsAre(1, 1, 0, 2));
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
TEST(Speedup, ShowsAChangeOnlyIfItIsSignificantAndLargeEnough) {
  auto VerdictFor = [](double Ratio, double Low, double High) {
    return Speedup::fromInterval(Ratio, {Low, High},
                                 {.MinEffect = 1.05, .MaxWidth = 1.2})
        .Verdict;
  };
  EXPECT_EQ(VerdictFor(1.1, 1.01, 1.3), Verdict::Faster);
  EXPECT_EQ(VerdictFor(0.9, 0.7, 0.99), Verdict::Slower);
  EXPECT_EQ(VerdictFor(1.02, 1.01, 1.03), Verdict::Same);
  EXPECT_EQ(VerdictFor(0.98, 0.97, 0.99), Verdict::Same);
  EXPECT_EQ(VerdictFor(1.1, 0.99, 1.3), Verdict::Inconclusive);
}

TEST(Speedup, IsInconclusiveBeyondTheEquivalenceMargin) {
  VerdictRule Rule = {.EquivalenceMargin = 1.25};
  EXPECT_EQ(Speedup::fromInterval(1, {0.8, 1.25}, Rule).Verdict, Verdict::Same);
  EXPECT_TRUE(Speedup::fromInterval(1, {0.79, 1.1}, Rule).isInconclusive());
  Speedup Unbounded = Speedup::fromInterval(1, {0.9, INFINITY}, Rule);
  EXPECT_TRUE(Unbounded.isInconclusive());
  EXPECT_EQ(Unbounded.High, std::nullopt);
}

TEST(Variation, IsAnAnalysisOfVarianceAgainstTheRepeats) {
  std::vector<std::vector<double>> Points = {{1, 3}, {3, 5}, {2, 4}, {4, 6}};
  Variation Whole(Points);
  EXPECT_NEAR(Whole.of({0, 1, 0, 1}).Share, (8 - 2) / 18.0, 1e-12);
  EXPECT_NEAR(Whole.of({0, 1, 0, 1}).PValue, 1 - 2.5 / std::sqrt(8), 1e-12);
  EXPECT_NEAR(Whole.of({0, 0, 1, 1}).Share, 0, 1e-12);
  EXPECT_NEAR(*Whole.noiseShare(), 7 * 2 / 18.0, 1e-12);
  EXPECT_EQ(Whole.of({0, 0, 0, 0}).PValue, 1);
}

// Hollander and Wolfe's permeability constants, as on the help page of R's
// wilcox.test: W = 35, and one-sided p = 0.1272.
TEST(MannWhitney, AgreesWithAPublishedExample) {
  std::vector<double> Term = {0.80, 0.83, 1.89, 1.04, 1.45,
                              1.38, 1.91, 1.64, 0.73, 1.46};
  std::vector<double> Earlier = {1.15, 0.88, 0.90, 0.74, 1.21};
  EXPECT_NEAR(mannWhitney(Term, Earlier), 2 * 0.1272, 1e-4);
  EXPECT_EQ(mannWhitney(Earlier, Term), mannWhitney(Term, Earlier));
}

// Of the 10 pairs from the ranks 1.5, 1.5, 3.5, 3.5 and 5, one has the sum 3,
// and no other is as far from 6.
TEST(MannWhitney, IsExactWithTies) {
  EXPECT_NEAR(mannWhitney({1, 1}, {2, 2, 3}), 0.1, 1e-12);
  EXPECT_EQ(mannWhitney({1, 1}, {1, 1, 1}), 1);
}

// For 1 to 40 against 11.5 to 50.5, U is 435, its mean 800 and its variance
// 1600 x 81 / 12. So z is 3.5074, with a two-sided tail of 4.525e-4.
TEST(MannWhitney, IsNormalForManySamples) {
  std::vector<double> Low(40);
  std::vector<double> High(40);
  std::iota(Low.begin(), Low.end(), 1);
  std::iota(High.begin(), High.end(), 11.5);
  EXPECT_NEAR(mannWhitney(Low, High), 4.525e-4, 1e-6);
  EXPECT_EQ(mannWhitney(std::vector(40, 1.0), std::vector(40, 1.0)), 1);
}

TEST(MannWhitney, HasItsSmallestPValueWhenTheSidesAreApart) {
  EXPECT_NEAR(smallestPValue(7, 7), 2 / 3432.0, 1e-15);
  for (auto [Few, Many] : {std::pair(1, 1), {3, 100}, {8, 8}, {31, 40}}) {
    std::vector<double> All(Few + Many);
    std::iota(All.begin(), All.end(), 0);
    llvm::ArrayRef<double> Both = All;
    EXPECT_NEAR(mannWhitney(Both.take_front(Few), Both.drop_front(Few)) /
                    smallestPValue(Few, Many),
                1, 1e-9);
  }
}

// The smallest is multiplied by 4, the next by 3, and none falls.
TEST(Holm, StepsDown) {
  using testing::DoubleEq;
  EXPECT_THAT(holm({0.01, 0.04, 0.03, 0.005}),
              ElementsAre(DoubleEq(0.03), DoubleEq(0.06), DoubleEq(0.06),
                          DoubleEq(0.02)));
}

// Of 10 values, at most 1 is below the median with probability 11 / 1024, and
// at most 2 with 56 / 1024.
TEST(MedianInterval, IsOfOrderStatistics) {
  EXPECT_THAT(medianInterval({5, 1, 9, 3, 7, 2, 10, 4, 8, 6}, 0.05),
              testing::Optional(testing::FieldsAre(2, 9)));
  EXPECT_FALSE(medianInterval({1, 2, 3, 4, 5}, 0.05));
  EXPECT_NEAR(normalCritical(0.05), 1.959964, 1e-6);
}
