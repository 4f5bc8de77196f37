//===- ExplainTest.cpp - The examiner's models of the hardware ------------===//

#include "tools/explain/BranchPredictor.h"
#include "tools/explain/Budget.h"
#include "tools/explain/Caches.h"
#include "tools/explain/Sharing.h"
#include "tools/explain/StoreBuffer.h"

#include <gmock/gmock.h>

#include <random>

namespace {

using namespace loopreport;
using namespace loopreport::explain;
using format::TracedAccess;
using testing::ElementsAre;

constexpr uint64_t FirstLine = 1 << 24;
constexpr uint64_t AllBytes = ~uint64_t{0};

/// Caches of 512, 4,096 and 65,536 lines.
class Caches : public testing::Test {
protected:
  /// Reads \p Count lines that are \p Step apart, \p Passes times.
  TracedAccess sweep(uint64_t Count, int64_t Step, int Passes,
                     uint64_t Bytes = AllBytes) {
    TracedAccess Totals = {};
    Totals.Step = Step * 64;
    for (int Pass = 0; Pass < Passes; ++Pass)
      for (uint64_t Index = 0; Index < Count; ++Index)
        Core.touch(FirstLine + (Index * Step), Bytes, Totals.Step, Totals);
    Core.flush();
    return Totals;
  }

  CoreCaches Core{{{32 << 10, 1, 8}, {256 << 10, 1, 8}},
                  std::make_shared<TagCache>(65536, 16)};
};

TEST_F(Caches, WhatFitsL1IsFetchedOnce) {
  TracedAccess Totals = sweep(512, 1, 3);
  EXPECT_EQ(Totals.ColdFills, 512U);
  EXPECT_THAT(Totals.Fills, ElementsAre(0, 0, 0, 0));
}

TEST_F(Caches, WhatFitsL2ComesFromThere) {
  TracedAccess Totals = sweep(4096, 1, 3, 0xff);
  EXPECT_THAT(Totals.Fills, ElementsAre(0, 2 * 4096, 0, 0));
  EXPECT_THAT(Totals.UnforeseenFills, ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(Totals.ConflictFills, ElementsAre(0, 0, 0, 0));
  EXPECT_EQ(Totals.UsedBytes, 3U * 4096 * 8);
}

TEST_F(Caches, WhatFitsL3ComesFromThere) {
  EXPECT_THAT(sweep(65536, 1, 2).Fills, ElementsAre(0, 0, 65536, 0));
}

TEST_F(Caches, AMissIsFromDramOnlyOnceTheLastLevelIsFull) {
  TracedAccess Totals = sweep(100'000, 1, 1);
  EXPECT_EQ(Totals.ColdFills, 65536U);
  EXPECT_THAT(Totals.Fills, ElementsAre(0, 0, 0, 100'000 - 65536));
}

TEST_F(Caches, NineLinesInOneSetOfEightWaysConflict) {
  TracedAccess Totals = sweep(9, 64, 101);
  EXPECT_THAT(Totals.Fills, ElementsAre(0, 900, 0, 0));
  EXPECT_THAT(Totals.ConflictFills, ElementsAre(0, 900, 0, 0));
  EXPECT_THAT(Totals.UnforeseenFills, ElementsAre(0, 900, 0, 0));
}

TEST_F(Caches, PaddedRowsDoNot) {
  EXPECT_THAT(sweep(256, 65, 3).Fills, ElementsAre(0, 0, 0, 0));
}

/// The share of 100,000 outcomes that are missed.
double missRate(const std::function<bool(int)> &Taken) {
  BranchPredictor Predictor;
  BranchPredictor::Bias Bias;
  double Misses = 0;
  for (int Index = 0; Index < 100'000; ++Index) {
    bool Outcome = Taken(Index);
    Misses += !Predictor.predict(7, Bias, Outcome, Outcome, 1);
  }
  return Misses / 100'000;
}

TEST(BranchPredictor, LearnsPatternsAndNotCoins) {
  std::mt19937 Random(1);
  EXPECT_NEAR(missRate([&](int) { return Random() % 2; }), 0.5, 0.02);
  EXPECT_LT(missRate([](int Index) { return Index % 50 != 0; }), 0.001);
  std::vector<bool> Pattern(300);
  std::generate(Pattern.begin(), Pattern.end(), [&] { return Random() % 2; });
  EXPECT_LT(missRate([&](int Index) { return Pattern[Index % 300]; }), 0.02);
}

TEST(StoreBuffer, TheYoungestOverlappingStoreMustHoldTheLoad) {
  StoreBuffer Stores;
  Stores.store(1000, 16, 1, 100);
  EXPECT_EQ(Stores.blocker(1004, 8, 101), 0U);
  EXPECT_EQ(Stores.blocker(1016, 8, 101), 0U);
  EXPECT_EQ(Stores.blocker(1012, 8, 101), 1U);
  Stores.store(1005, 1, 2, 102);
  EXPECT_EQ(Stores.blocker(1004, 8, 103), 2U);
  // By then both have reached L1.
  EXPECT_EQ(Stores.blocker(1004, 8, 1000), 0U);
}

/// The false and the true sharing of the second thread's ten accesses.
std::pair<uint64_t, uint64_t> shared(int Writes, uint64_t Bytes, bool Stores) {
  Sharing Lines(2);
  TracedAccess First = {};
  First.Flags = Writes ? TracedAccess::Stores : TracedAccess::Loads;
  Lines.beginTurn(0);
  for (int Index = 0; Index < std::max(Writes, 1); ++Index)
    Lines.touch(FirstLine, 0x0f, First);
  TracedAccess Second = {};
  Second.Flags = Stores ? TracedAccess::Stores : TracedAccess::Loads;
  Lines.beginTurn(1);
  for (int Index = 0; Index < 10; ++Index)
    Lines.touch(FirstLine, Bytes, Second);
  return {Second.FalselyShared, Second.TrulyShared};
}

TEST(Sharing, NeedsAWriterAndTellsTheBytesApart) {
  using testing::Pair;
  EXPECT_THAT(shared(5, 0xf0, true), Pair(9, 0));
  EXPECT_THAT(shared(5, 0xf0, false), Pair(9, 0));
  EXPECT_THAT(shared(5, 0x0f, false), Pair(0, 9));
  EXPECT_THAT(shared(0, 0xf0, false), Pair(0, 0));
  // One write that is then read is data handed over.
  EXPECT_THAT(shared(1, 0x0f, false), Pair(0, 0));
}

TEST(Budget, PausesTakeLessThanTheRunAndThreeSeconds) {
  for (Budget Run; Run.Running < 100'000 * Budget::Ms;) {
    Run.Sampled = Run.Running += 20 * Budget::Ms;
    if (Run.untracedBeforePause() != UINT64_MAX)
      Run.Paused += Run.nextPause();
    ASSERT_LT(Run.Paused, Run.Running + (3000 * Budget::Ms));
    ASSERT_GT(Run.Paused, Run.Running / 2);
  }
}

} // namespace
