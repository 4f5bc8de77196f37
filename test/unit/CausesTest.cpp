//===- CausesTest.cpp - Findings from scripted traces ---------------------===//

#include "tools/diagnose/RuleContext.h"
#include "tools/pipeline/Merge.h"

#include <gmock/gmock.h>

namespace {

using namespace loopreport;
using format::Experiment;
using format::TracedAccess;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

constexpr report::ByLevel CacheBytes = {32 << 10, 1 << 20, 32 << 20, 0};
constexpr uint64_t Million = 1'000'000;

/// Reads \p Lines lines one after another.
TracedAccess streamOf(uint64_t Lines) {
  TracedAccess Record = {};
  Record.Flags = TracedAccess::Loads;
  Record.Bytes = Record.Step = 64;
  Record.Count = Record.Steps = Lines;
  Record.Highest = Record.UsedBytes = Lines * 64;
  for (uint64_t Line = 0; Line < Lines; ++Line)
    format::addToSketch(Record.Sketch, Line);
  return Record;
}

report::TracedSite siteOf(const TracedAccess &Record) {
  report::TracedSite Site;
  Site.Records[0] = Record;
  return Site;
}

report::Traffic trafficOf(const TracedAccess &Record) {
  return report::trafficOf(siteOf(Record), CacheBytes);
}

TEST(Traffic, ASparseFootprintIsItsLines) {
  TracedAccess Record = streamOf(10'000);
  EXPECT_EQ(trafficOf(Record).FootprintBytes, 640'000);
  Record.Highest *= 10;
  EXPECT_NEAR(trafficOf(Record).FootprintBytes, 640'000, 0.2 * 640'000);
}

TEST(Traffic, LinesThatWereMetOnceHaveNoLevel) {
  TracedAccess Record = streamOf(10'000);
  Record.ColdFills = 10'000;
  Record.Flags |= TracedAccess::Unfinished;
  EXPECT_EQ(trafficOf(Record).level(), std::nullopt);
  Record.Fills[format::Dram] = 5'000;
  EXPECT_THAT(trafficOf(Record).level(), Optional(format::Dram));
}

TEST(Traffic, RandomLookupsThatNeverMeetAreInALargeTable) {
  TracedAccess Record = streamOf(10'000);
  Record.Steps = 0;
  Record.Jumps = Record.ColdFills = Record.UnforeseenColdFills = 9'999;
  Record.Highest = 1 << 30;
  EXPECT_THAT(trafficOf(Record).level(), Optional(format::Dram));
  // 1,000 repeats in 11,000 lookups mean a table of about 60,000 lines.
  Record.Fills[1] = 1'000;
  EXPECT_EQ(trafficOf(Record).level(), std::nullopt);
}

TEST(Traffic, OneColumnIsNoLargeTable) {
  TracedAccess Record = streamOf(2'000);
  Record.ColdFills = Record.UnforeseenColdFills = 2'000;
  Record.Step = 1 << 16;
  Record.Highest = 2'000 << 16;
  EXPECT_EQ(trafficOf(Record).level(), std::nullopt);
}

/// A loop of 10 s at 1 GHz. Its trace took 100 million cycles, of which the
/// model explains 20.
class TracedLoop : public testing::Test {
protected:
  TracedLoop() {
    Whole.Ran.Threads = Whole.Ran.Processes = 1;
    Whole.Ran.ClockGHz = 1;
    Whole.Ran.Explained = true;
    Loop.Where = {"/missing/a.c", "a.c", 10, 3};
    Loop.Compiler = "clang version 19.1.7";
    Loop.Code.emplace().Machine = Figures;
    Figures->Model.emplace().Speedups.fill(1);
    report::Time &Spent = Loop.Timing.emplace();
    Spent.Self = Spent.Total = Spent.MaxThread = Spent.Wall = 10;
    Spent.CoveragePct = 100;
    Spent.Samples = 1000;
    Loop.Calls = 0;
    Loop.Traced = Trace;
    Trace->Seconds = 0.1;
    Trace->CoreSeconds = 0.02;
    Trace->CacheBytes = CacheBytes;
    Trace->BytesPerSecond = {0, 100e9, 50e9, 1e9};
  }

  void accesses(const TracedAccess &Record) {
    Trace->Arrays = {{{siteOf(Record)}, trafficOf(Record)}};
    Trace->Totals = Trace->Arrays[0].Totals;
  }
  void mispredicts(double Times) {
    Trace->Branches.resize(1);
    Trace->Branches[0].Mispredictions = Times;
    Trace->Branches[0].Executions = 2 * Times;
  }
  std::vector<std::string> ids() {
    Whole.Loops = {Loop};
    report::Sources Text(Whole);
    pipeline::merge(Whole, diagnose::run({Whole, Text, {}}));
    std::vector<std::string> Ids;
    for (const report::Finding &Finding : Whole.Loops[0].Findings)
      Ids.push_back(Finding.Id);
    return Ids;
  }
  const report::Finding &finding(size_t Place) {
    return Whole.Loops[0].Findings.at(Place);
  }

  report::Report Whole;
  report::Loop Loop;
  std::shared_ptr<report::LoopTrace> Trace =
      std::make_shared<report::LoopTrace>();
  std::shared_ptr<machine::Figures> Figures =
      std::make_shared<machine::Figures>();
};

TEST_F(TracedLoop, AnEventIsACauseOnlyIfTheTimeIsLost) {
  mispredicts(5 * Million);
  EXPECT_THAT(ids(), ElementsAre("mispredicted-branch"));
  EXPECT_THAT(finding(0).Speedup, Optional(DoubleNear(5, 1e-9)));
  EXPECT_FALSE(finding(0).Measured);
  // The real predictor has learned what the model could not.
  Trace->CoreSeconds = 0.09;
  EXPECT_THAT(ids(), IsEmpty());
}

TEST_F(TracedLoop, TooFewEventsLeaveTheLoopStalledWithNoCause) {
  mispredicts(10'000);
  EXPECT_THAT(ids(), ElementsAre("stalled"));
  EXPECT_THAT(finding(0).Message, HasSubstr("its trace shows no cause"));
}

TEST_F(TracedLoop, HardwareCountersConfirmOrOverrule) {
  mispredicts(5 * Million);
  Whole.Ran.Events = {"PAPI_BR_MSP"};
  Loop.Events.Values = {400 * Million};
  EXPECT_THAT(ids(), ElementsAre("mispredicted-branch"));
  EXPECT_THAT(finding(0).Message, HasSubstr("PAPI_BR_MSP agrees"));
  Loop.Events.Values = {Million};
  EXPECT_THAT(ids(), ElementsAre("stalled"));
}

TEST_F(TracedLoop, BandwidthLeadsAndCapsEveryOtherGain) {
  // 80 MB in 0.1 s, from a DRAM that gives 1 GB/s.
  TracedAccess Record = streamOf(1'250'000);
  Record.Fills[format::Dram] = 1'250'000;
  accesses(Record);
  Trace->CoreSeconds = 0.06;
  Loop.Remarks.push_back({"CantReorderFPOps", "", Loop.Where});
  Figures->Model->Speedups.fill(8);
  EXPECT_THAT(ids(), ElementsAre("memory-bandwidth", "fp-reduction-order"));
  EXPECT_THAT(finding(0).Message,
              HasSubstr("80 MB from DRAM at 0.8 GB/s, 80% of"));
  EXPECT_THAT(finding(0).Speedup, Optional(DoubleNear(1.25, 1e-9)));
  EXPECT_THAT(finding(1).Speedup, Optional(DoubleNear(1.25, 1e-9)));
  // With twice the bandwidth, the stream is no longer the limit.
  Trace->BytesPerSecond[format::Dram] = 2e9;
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order"));
}

TEST_F(TracedLoop, DataOfUnknownLevelIsTakenToBeInDramForAGain) {
  TracedAccess Record = streamOf(781'250);
  Record.ColdFills = 781'250;
  accesses(Record);
  Trace->CoreSeconds = 0.1;
  Loop.Remarks.push_back({"CantReorderFPOps", "", Loop.Where});
  Figures->Model->Speedups.fill(8);
  // Those 50 MB would take half of the time.
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order"));
  EXPECT_THAT(finding(0).Speedup, Optional(DoubleNear(2, 1e-9)));
}

TEST_F(TracedLoop, WithoutItsTimeMemoryStillCapsAGain) {
  // DRAM needs 10 ms for these lines, and the model gives the loop 20.
  TracedAccess Record = streamOf(156'250);
  Record.Fills[format::Dram] = 156'250;
  accesses(Record);
  Trace->Seconds.reset();
  Loop.Remarks.push_back({"CantReorderFPOps", "", Loop.Where});
  Figures->Model->Speedups.fill(8);
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order"));
  EXPECT_THAT(finding(0).Speedup, Optional(DoubleNear(2, 1e-9)));
}

TEST_F(TracedLoop, StreamsThatAreEachTooSmallToListAreNotBlamed) {
  TracedAccess Record = streamOf(6'250);
  Record.Fills[format::Dram] = 6'250;
  for (int Index = 0; Index < 200; ++Index) {
    Trace->Arrays.push_back({{siteOf(Record)}, trafficOf(Record)});
    Trace->Totals += Trace->Arrays.back().Totals;
  }
  EXPECT_THAT(ids(), IsEmpty());
}

TEST_F(TracedLoop, AnExperimentDecidesOnSharingAndOnTheTlb) {
  TracedAccess Record = streamOf(1);
  Record.Count = Record.Steps = Record.FalselyShared = 10 * Million;
  accesses(Record);
  Trace->Gains[static_cast<size_t>(Experiment::OneCpu)] = 4;
  EXPECT_THAT(ids(), ElementsAre("false-sharing"));
  EXPECT_THAT(finding(0).Speedup, Optional(DoubleNear(4, 1e-9)));
  EXPECT_TRUE(finding(0).Measured);
  Trace->Gains[static_cast<size_t>(Experiment::OneCpu)] = 1.05;
  EXPECT_THAT(ids(), ElementsAre("stalled"));

  std::swap(Record.FalselyShared, Record.TlbMisses);
  accesses(Record);
  Trace->Gains[static_cast<size_t>(Experiment::HugePages)] = 1.05;
  EXPECT_THAT(ids(), ElementsAre("stalled"));
  Trace->Gains[static_cast<size_t>(Experiment::HugePages)] = 3;
  EXPECT_THAT(ids(), ElementsAre("tlb-misses"));
}

} // namespace
