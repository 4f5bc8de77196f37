//===- ChecksTest.cpp - The checks on a run -------------------------------===//
//
// Each test spoils a healthy run in one way, and only its checks may fail.
//
//===----------------------------------------------------------------------===//

#include "test/unit/Scenario.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::test;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

class Checks : public testing::Test {
protected:
  void SetUp() override { S.sample({S.in(Hot)}, 1000); }

  std::vector<std::string> failed() const {
    std::vector<std::string> Ids;
    for (const report::Check &Each : S.build().Checks)
      if (!Each.Passed)
        Ids.push_back(Each.Id);
    return Ids;
  }

  Scenario S;
  Place Hot = S.loop(S.function("f"), 10);
};

} // namespace

TEST_F(Checks, AHealthyRunPasses) { EXPECT_THAT(failed(), IsEmpty()); }

TEST_F(Checks, AKilledProcess) {
  S.process().Complete = false;
  EXPECT_THAT(failed(), ElementsAre("complete"));
}

TEST_F(Checks, ADamagedFile) {
  S.Profile.Damage = {"x.process: truncated"};
  EXPECT_THAT(failed(), ElementsAre("complete"));
  EXPECT_FALSE(S.build().Ran.Complete);
  EXPECT_EQ(S.build().Loops.at(0).Entries, 1U);
}

TEST_F(Checks, LostCounters) {
  S.process().CountsLost = true;
  EXPECT_THAT(failed(), ElementsAre("counters"));
}

TEST_F(Checks, NoFacts) {
  S.Binaries[0] = {};
  EXPECT_THAT(failed(), ElementsAre("plugin"));
}

TEST_F(Checks, FewSamples) {
  S.process().Threads[0].Stacks[0].Samples = 199;
  EXPECT_THAT(failed(), ElementsAre("samples"));
}

TEST_F(Checks, SamplesFurtherApartThanAnyTickOrTheFrequency) {
  S.sample({S.in(Hot)}, 20000);
  S.process().Threads[0].Stacks.back().Samples = 1;
  EXPECT_THAT(failed(), ElementsAre("sample-spacing"));
  S.process().Frequency = 50;
  EXPECT_THAT(failed(), IsEmpty());
}

TEST_F(Checks, TwoBuildsOfOneProgram) {
  S.loop(S.function("f", "/src/app.c", S.module("/bin/app")), 10);
  EXPECT_THAT(failed(), ElementsAre("one-build"));
}

TEST_F(Checks, UnsampledTime) {
  S.process().CpuNs += 200 * Millisecond;
  EXPECT_THAT(failed(), ElementsAre("unsampled"));
}

TEST_F(Checks, TruncatedStacks) {
  S.process().Threads[0].Stacks[0].Truncated = true;
  EXPECT_THAT(failed(), ElementsAre("stacks"));
}

TEST_F(Checks, NoLineTable) {
  S.functionAt(S.loop(S.function("g"), 20)).Tagged = false;
  EXPECT_THAT(failed(), ElementsAre("line-tables"));
}

TEST_F(Checks, NoDebugInformation) {
  S.loopAt(Hot).Where.Line = 0;
  EXPECT_THAT(failed(), ElementsAre("debug-info"));
}

TEST_F(Checks, LowOptimizationMattersOnlyWhereTheTimeGoes) {
  Place Slow = S.loop(S.function("g"), 20);
  S.functionAt(Slow).Facts.OptLevel = "O1";
  EXPECT_THAT(failed(), IsEmpty());
  S.sample({S.in(Slow)}, 100);
  EXPECT_THAT(failed(), ElementsAre("optimization"));
}

TEST_F(Checks, AnOlderTarget) {
  S.functionAt(Hot).Facts.TargetVectorBits = 128;
  EXPECT_THAT(failed(), ElementsAre("target-cpu"));
}

TEST_F(Checks, LittleTimeInLoops) {
  S.sample({S.outsideLoops(Hot)}, 3000);
  EXPECT_THAT(failed(), ElementsAre("time-in-loops"));
  S.sample({S.outsideLoops(Hot)}, 22000);
  EXPECT_THAT(failed(),
              ElementsAre("time-in-loops", "time-in-innermost", "hot-loop"));
}

TEST_F(Checks, TimeInLibm) {
  S.sample({S.symbol(S.module("/lib/libm.so.6"), "exp"), S.in(Hot)}, 500);
  EXPECT_THAT(failed(), ElementsAre("libm"));
}

TEST_F(Checks, TimeInOtherLibraries) {
  S.sample({S.symbol(S.module("/lib/libz.so"), "deflate"), S.in(Hot)}, 500);
  EXPECT_THAT(failed(), ElementsAre("analysed-code"));
}

TEST_F(Checks, AThreadThatOnlyWaits) {
  S.sample({S.in(Hot)}, 10, 1);
  S.sample({S.symbol(S.module("/lib/libomp.so.5"), "wait")}, 990, 1);
  EXPECT_THAT(failed(), ElementsAre("waiting", "balance"));
}
