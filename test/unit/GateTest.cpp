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
  /// The same of the whole machine from run to run.
  double MachineDrift = 0;
  size_t SavedRuns = 1;
  /// The first benchmark's time in the last run.
  double Changed = 1;
  size_t Results = Benchmarks;
  double AssumedDriftPct = Settings().DriftPct;
};

/// Samples each benchmark as a real run does, but with time for only 20.
Run simulate(const World &World, double First, std::mt19937 &Random) {
  std::normal_distribution<double> Normal;
  Settings Settings;
  Settings.MostSamples = 20;
  uint64_t Least = leastSamples(Settings, samplesNeeded(World.Results));
  Run Run;
  double Speed = World.MachineDrift > 0
                     ? std::exp(World.MachineDrift * Normal(Random))
                     : 1;
  for (size_t Number = 0; Number < World.Results; ++Number) {
    Result &Result = Run.Results.emplace_back();
    Result.Name = Result.Benchmark = std::to_string(Number);
    Result.ThresholdPct = Settings.ThresholdPct;
    Result.DriftPct = World.AssumedDriftPct;
    Result.Better = Direction::Lower;
    double Level =
        (Number ? 1 : First) * Speed * std::exp(World.Drift * Normal(Random));
    while (Result.Samples.size() < Least ||
           (Result.Samples.size() < Settings.MostSamples &&
            medianErrorPct(Result.Samples).value_or(INFINITY) >
                Settings.PrecisionPct))
      Result.Samples.push_back(Level * std::exp(World.Noise * Normal(Random)));
  }
  return Run;
}

/// The suites in which the first benchmark regressed, and those in which any
/// unchanged one got a verdict.
std::pair<int, int> verdicts(const World &World) {
  std::mt19937 Random(1);
  std::pair<int, int> Counts;
  for (int Suite = 0; Suite < Suites; ++Suite) {
    Baseline Saved;
    while (Saved.History.size() < World.SavedRuns)
      Saved.History.push_back(Saved.Latest = simulate(World, 1, Random));
    Assessment Judged =
        assess(simulate(World, World.Changed, Random), {Saved}, false);
    EXPECT_EQ(Judged.WhyBlind, "");
    Counts.first += Judged.Rows[0].By[0].Verdict == Verdict::Slower;
    Counts.second += llvm::any_of(
        llvm::drop_begin(Judged.Rows, World.Changed != 1), [](const Row &Row) {
          return coarse(Row.By[0].Verdict) != Verdict::Same;
        });
  }
  testing::Test::RecordProperty(
      llvm::formatv("noise_{0}_drift_{1}_{2}_saved_{3}", World.Noise,
                    World.Drift, World.MachineDrift, World.SavedRuns),
      testing::PrintToString(Counts));
  return Counts;
}

/// Ten samples from that time up, each 1% above the last.
Run runAt(double Seconds, CpuUse Usage) {
  Run Run;
  Result &Only = Run.Results.emplace_back();
  Only.Better = Direction::Lower;
  Only.ThresholdPct = Settings().ThresholdPct;
  Only.DriftPct = Settings().DriftPct;
  Only.Usage = Usage;
  while (Only.Samples.size() < 10)
    Only.Samples.push_back(Seconds * (1 + 0.01 * Only.Samples.size()));
  return Run;
}

std::string verdictOf(const Run &Saved, const Run &Now) {
  return assess(Now, {{"main", Saved, {Saved}}}, false)
      .Rows[0]
      .By[0]
      .word()
      .str();
}

TEST(Gate, NeedsEightSamplesASideAmongAHundredBenchmarks) {
  EXPECT_EQ(samplesNeeded(1), 4U);
  EXPECT_EQ(samplesNeeded(Benchmarks), 8U);
  // 2 / C(30, 3) is the first under 0.05 / 100.
  EXPECT_EQ(samplesNeeded(Benchmarks, 3), 27U);
}

TEST(Gate, CatchesALossOfTenPercent) {
  for (World Steady : {World{.SavedRuns = 5, .Changed = 1.1},
                       World{.Changed = 1.1, .AssumedDriftPct = 0}}) {
    auto [Caught, False] = verdicts(Steady);
    EXPECT_GE(Caught, 0.95 * Suites);
    EXPECT_LE(False, 0.05 * Suites);
  }
}

TEST(Gate, PassesAnUnchangedSuiteHoweverNoisy) {
  for (double Noise : {0.03, 0.2})
    EXPECT_LE(verdicts({.Noise = Noise, .AssumedDriftPct = 0}).second,
              0.05 * Suites)
        << Noise;
}

TEST(Gate, AllowsForDriftHoweverFewRunsAreSaved) {
  for (World Drifting :
       {World{.Drift = 0.05},
        World{.Drift = 0.05, .SavedRuns = 2, .Results = 6},
        World{.Drift = 0.05, .SavedRuns = 6},
        World{.MachineDrift = 0.1, .Results = 6},
        World{.MachineDrift = 0.1, .SavedRuns = 2, .Results = 6},
        World{.MachineDrift = 0.1, .SavedRuns = 4, .Results = 6}}) {
    Drifting.Changed = 2;
    auto [Caught, False] = verdicts(Drifting);
    EXPECT_GE(Caught, 0.85 * Suites);
    EXPECT_LE(False, 0.05 * Suites);
  }
}

TEST(Gate, TellsAShareOfTheCpuFromALoss) {
  auto Alone = runAt(1, {1, 2});
  auto Sharing = runAt(3, {1.0 / 3, 90});
  EXPECT_EQ(verdictOf(Alone, Sharing), "inconclusive");
  EXPECT_EQ(verdictOf(Sharing, Alone), "inconclusive");
  // It sleeps, or does twice the work on its share.
  EXPECT_EQ(verdictOf(Alone, runAt(2, {0.5, 1})), "regressed");
  EXPECT_EQ(verdictOf(Alone, runAt(6, {1.0 / 3, 90})), "regressed");
  EXPECT_EQ(verdictOf(Sharing, runAt(6, {1.0 / 3, 90})), "regressed");
}

TEST(Gate, DoesNotTakeLoadInTheHistoryForDrift) {
  Baseline Saved;
  for (double Share : {1.0, 0.85, 1.0, 0.85, 1.0})
    Saved.History.push_back(Saved.Latest = runAt(1 / Share, {Share, 50}));
  EXPECT_TRUE(assess(runAt(1.2, {1, 2}), {Saved}, false).failsGate());
}

TEST(Gate, TakesNoPassingDisturbanceForALoss) {
  auto Disturbed = runAt(2, {1, 2});
  Disturbed.Results[0].Samples[0] = 1.2;
  EXPECT_EQ(verdictOf(runAt(1, {1, 2}), Disturbed), "inconclusive");
}

} // namespace
