//===- GateTest.cpp - False alarms and misses, by seeded simulation -------===//

#include "tools/bench/Assessment.h"
#include "tools/bench/Sampling.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

#include <random>

using namespace loopreport::bench;

namespace {

constexpr size_t Benchmarks = 100;
constexpr int Suites = 200;

struct World {
  /// Standard deviations: of a launch, and of a benchmark from run to run.
  double Noise = 0.03;
  double Drift = 0;
  size_t SavedRuns = 1;
  /// The first benchmark's time in the last run.
  double Changed = 1;
};

/// Samples each benchmark as a real run does, but with time for only 20.
Run simulate(const World &In, double First, std::mt19937 &Random) {
  std::normal_distribution<double> Normal;
  Settings How;
  How.MostSamples = 20;
  uint64_t Least = leastSamples(How, samplesNeeded(Benchmarks));
  Run Made;
  for (size_t Number = 0; Number < Benchmarks; ++Number) {
    Result &Each = Made.Results.emplace_back();
    Each.Name = Each.Benchmark = std::to_string(Number);
    Each.ThresholdPct = How.ThresholdPct;
    double Level = (Number ? 1 : First) * std::exp(In.Drift * Normal(Random));
    while (Each.Samples.size() < Least ||
           (Each.Samples.size() < How.MostSamples &&
            !isTight(Each.Samples, How.PrecisionPct)))
      Each.Samples.push_back(Level * std::exp(In.Noise * Normal(Random)));
  }
  return Made;
}

/// The suites in which the first benchmark regressed, and those in which any
/// unchanged one got a verdict.
std::pair<int, int> verdicts(const World &In) {
  std::mt19937 Random(1);
  std::pair<int, int> Counts;
  for (int Suite = 0; Suite < Suites; ++Suite) {
    Baseline Saved;
    while (Saved.History.size() < In.SavedRuns)
      Saved.History.push_back(Saved.Latest = simulate(In, 1, Random));
    Assessment Judged =
        assess(simulate(In, In.Changed, Random), {Saved}, false, nullptr);
    EXPECT_EQ(Judged.WhyBlind, "");
    Counts.first += Judged.Rows[0].By[0].Is == Verdict::Regressed;
    Counts.second += llvm::any_of(
        llvm::drop_begin(Judged.Rows, In.Changed != 1),
        [](const Row &Each) { return Each.By[0].Is != Verdict::Same; });
  }
  testing::Test::RecordProperty(llvm::formatv("noise_{0}_drift_{1}_saved_{2}",
                                              In.Noise, In.Drift, In.SavedRuns),
                                testing::PrintToString(Counts));
  return Counts;
}

TEST(Gate, NeedsEightSamplesASideAmongAHundredBenchmarks) {
  EXPECT_EQ(samplesNeeded(1), 4U);
  EXPECT_EQ(samplesNeeded(Benchmarks), 8U);
  // 2 / C(30, 3) is the first under 0.05 / 100.
  EXPECT_EQ(samplesNeeded(Benchmarks, 3), 27U);
}

TEST(Gate, CatchesALossOfTenPercent) {
  for (size_t SavedRuns : {1, 5}) {
    auto [Caught, False] = verdicts({.SavedRuns = SavedRuns, .Changed = 1.1});
    EXPECT_GE(Caught, 0.95 * Suites);
    EXPECT_LE(False, 0.05 * Suites);
  }
}

TEST(Gate, PassesAnUnchangedSuiteHoweverNoisy) {
  for (double Noise : {0.03, 0.2})
    EXPECT_LE(verdicts({.Noise = Noise}).second, 0.05 * Suites) << Noise;
}

TEST(Gate, AllowsForTheDriftThatAHistoryShows) {
  EXPECT_GT(verdicts({.Drift = 0.05}).second, 0.9 * Suites);
  auto [Caught, False] =
      verdicts({.Drift = 0.05, .SavedRuns = 6, .Changed = 2});
  EXPECT_GE(Caught, 0.95 * Suites);
  EXPECT_LE(False, 0.05 * Suites);
}

} // namespace
