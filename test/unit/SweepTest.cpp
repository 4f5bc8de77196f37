//===- SweepTest.cpp - What explains a sweep's results --------------------===//

#include "tools/sweep/Summary.h"

#include <gmock/gmock.h>

#include <random>

using namespace loopreport::sweep;

namespace {

/// Three parameters of four values each, and 7 launches of each point. They
/// have 5% of noise, and one in 20 is disturbed.
Summary simulate(unsigned Seed,
                 llvm::function_ref<double(int, int, int)> Time) {
  std::mt19937 Random(Seed);
  std::lognormal_distribution<double> Noise(0, 0.05);
  Table Table = {"simulated", "", 64, {}};
  for (int Point = 0; Point < 64; ++Point) {
    int Values[] = {Point / 16, Point / 4 % 4, Point % 4};
    for (auto [Name, Value] : llvm::zip(std::array{"A", "B", "C"}, Values))
      Table.column(Name, Role::Parameter).Values[Point] = Cell::number(Value);
    std::vector<double> Launches(7, Time(Values[0], Values[1], Values[2]));
    for (double &Launch : Launches)
      Launch *= Noise(Random) * (Random() % 20 ? 1 : 1.5);
    Table.column("time_samples", Role::Detail).Values[Point] =
        Cell::numbers(Launches);
  }
  return summarize(Table);
}

TEST(SweepSummary, SeldomTakesNoiseForAnEffect) {
  int Alarms = 0;
  for (unsigned Seed = 0; Seed < 500; ++Seed)
    Alarms += simulate(Seed, [](int, int, int) { return 1e-6; }).PointsDiffer;
  // 1% is 5, and more than 12 has a chance of 1 in 500.
  EXPECT_LE(Alarms, 12);
}

TEST(SweepSummary, RanksTheParametersByTheirEffects) {
  Summary About =
      simulate(1, [](int A, int, int C) { return (1 + 0.1 * A) * (1 + C); });
  ASSERT_EQ(About.Influences.size(), 3U);
  EXPECT_THAT(About.Influences[0],
              testing::FieldsAre("C", testing::Gt(0.85), true,
                                 testing::FieldsAre("0", testing::_),
                                 testing::FieldsAre("3", testing::_)));
  EXPECT_EQ(About.Influences[1].Parameter, "A");
  EXPECT_TRUE(About.Influences[1].Significant);
  EXPECT_FALSE(About.Influences[2].Significant);
}

TEST(SweepSummary, SeesASmallEffectThroughDisturbedLaunches) {
  int Found = 0;
  for (unsigned Seed = 0; Seed < 100; ++Seed)
    Found += simulate(Seed, [](int A, int, int) { return 1 + 0.015 * A; })
                 .Influences[0]
                 .Significant;
  EXPECT_GE(Found, 85);
}

TEST(SweepSummary, SeesPointsThatDifferOnlyInCombination) {
  Summary About =
      simulate(1, [](int A, int B, int) { return 1.0 + (A + B) % 2; });
  EXPECT_TRUE(About.PointsDiffer);
  for (const Influence &Influence : About.Influences)
    EXPECT_FALSE(Influence.Significant) << Influence.Parameter;
}

} // namespace
