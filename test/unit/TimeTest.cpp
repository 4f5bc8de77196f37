//===- TimeTest.cpp - Charging samples to loops and functions -------------===//
//
// Scenario::build() checks in every test that the totals add up.
//
//===----------------------------------------------------------------------===//

#include "test/unit/Scenario.h"

#include <gmock/gmock.h>

#include <cmath>

using namespace loopreport;
using namespace loopreport::report;
using namespace loopreport::test;
using std::nullopt;
using testing::ElementsAre;

namespace {

/// Each node as its depth, a mark if it is called, its id and its total in ms.
std::vector<std::string> outline(const Report &R) {
  std::vector<std::string> Lines;
  Lines.reserve(R.Tree.size());
  for (const TreeNode &Node : R.Tree)
    Lines.push_back(std::string(Node.Depth, ' ') + (Node.Called ? ">" : "") +
                    R.Loops[Node.Loop].Id + "=" +
                    std::to_string(std::lround(*Node.Total * 1000)));
  return Lines;
}

} // namespace

TEST(Times, ASampleBelongsToTheInnermostLoopOnItsStack) {
  Scenario S;
  Place F = S.function("f");
  Place Outer = S.loop(F, 10);
  Place Inner = S.innerLoop(Outer, 11);
  profile::Frame Variant = S.symbol(S.module("/lib/libm.so.6"), "__expf_fma");
  S.Binaries[0].Callees[S.in(Inner).Address] = "expf";
  S.sample({S.in(Inner)}, 100);
  S.sample({Variant, S.in(Inner)}, 300);
  S.sample({S.in(Outer)}, 200);
  S.sample({S.outsideLoops(F)}, 150);
  S.process().CpuNs += 250 * Millisecond;

  Report R = S.build();
  const Loop &Hot = R.Loops.at(0);
  EXPECT_EQ(Hot.Id, "L11");
  EXPECT_DOUBLE_EQ(Hot.Timing->Self, 0.4);
  EXPECT_DOUBLE_EQ(Hot.Timing->CoveragePct, 40);
  EXPECT_DOUBLE_EQ(*Hot.Timing->Error, 2 * 0.4 / 20);
  EXPECT_DOUBLE_EQ(*Hot.Calls, 0.3);
  EXPECT_EQ(Hot.Callees.at(0).Name, "expf");
  EXPECT_DOUBLE_EQ(loopOn(R, 10).Timing->Total, 0.6);
  EXPECT_DOUBLE_EQ(R.Totals.Innermost->Seconds, 0.4);
  EXPECT_DOUBLE_EQ(R.Totals.Outside->Seconds, 0.15);
  EXPECT_DOUBLE_EQ(R.Totals.Unsampled.Seconds, 0.25);
  EXPECT_DOUBLE_EQ(functionNamed(R, "f").Timing.Self, 0.45);
  EXPECT_DOUBLE_EQ(functionNamed(R, "f").Timing.Total, 0.75);
  EXPECT_THAT(functionNamed(R, "__expf_fma").CalledAs, ElementsAre("expf"));
}

TEST(Times, RecursionCountsOnce) {
  Scenario S;
  Place A = S.loop(S.function("a"), 10);
  Place B = S.loop(S.function("b"), 20);
  S.sample({S.in(A), S.in(B), S.in(A)}, 100);
  Report R = S.build();
  EXPECT_DOUBLE_EQ(loopOn(R, 10).Timing->Total, 0.1);
  EXPECT_DOUBLE_EQ(loopOn(R, 20).Timing->Total, 0.1);
  EXPECT_DOUBLE_EQ(functionNamed(R, "a").Timing.Total, 0.1);
  EXPECT_THAT(outline(R), ElementsAre("L10=100", "L20=0"));
}

TEST(Times, TheTreeSplitsALoopAmongItsCallers) {
  Scenario S;
  Place Main = S.function("main");
  Place First = S.loop(Main, 10);
  Place Second = S.loop(Main, 20);
  Place Called = S.loop(S.function("g"), 30);
  S.innerLoop(Called, 31);
  S.sample({S.in(Called), S.in(First)}, 10);
  S.sample({S.in(Called), S.in(Second)}, 30);
  EXPECT_THAT(outline(S.build()), ElementsAre("L20=30", " >L30=30", "  L31=0",
                                              "L10=10", " >L30=10"));
}

TEST(Times, AreUnknownWithSamplingOff) {
  Scenario S;
  S.loop(S.function("f"), 10, 1, 50);
  S.process().Frequency = 0;
  S.process().CpuNs = 500 * Millisecond;
  Report R = S.build();
  EXPECT_FALSE(R.Loops.at(0).Timing);
  EXPECT_FALSE(R.Totals.Loops);
  EXPECT_DOUBLE_EQ(R.Totals.Unsampled.Seconds, 0.5);
  EXPECT_EQ(R.Loops[0].Work.Iterations, 50U);
}

TEST(Times, AreUnknownWithoutALineTable) {
  Scenario S;
  Place At = S.loop(S.function("f"), 10, 1, 50);
  S.sample({S.in(At)}, 100);
  S.functionAt(At).Tagged = false;
  S.Binaries[0].Tags.clear();
  Report R = S.build();
  EXPECT_FALSE(R.Loops.at(0).Timing);
  EXPECT_FALSE(R.Totals.Loops);
  EXPECT_EQ(R.Loops[0].Work.Iterations, 50U);
}

TEST(Times, AnAddressInNoSymbolIsNotGivenTheNearestName) {
  Scenario S;
  uint32_t Library = S.module("/lib/libx.so");
  S.symbol(Library, "exported");
  S.sample({{Library, 0x2010}}, 5);
  S.sample({{}}, 3);
  Report R = S.build();
  ASSERT_EQ(R.Functions.size(), 2U);
  EXPECT_EQ(R.Functions[0].Name, "libx.so+0x2010");
  EXPECT_EQ(R.Functions[1].Name, "[code in no module]");
}

TEST(Rates, NeedACompleteAndWellSampledRun) {
  Scenario S;
  S.sample({S.in(S.loop(S.function("f"), 10, 1, 1'000'000'000))}, 500);
  EXPECT_DOUBLE_EQ(*S.build().Loops.at(0).GFlops, 4);
  S.process().Complete = false;
  EXPECT_EQ(S.build().Loops.at(0).GFlops, nullopt);
  S.process().Complete = true;
  S.process().CpuNs *= 2;
  EXPECT_EQ(S.build().Loops.at(0).GFlops, nullopt);
}

TEST(Threads, ASerialLoopOutranksAParallelOneWithMoreCoverage) {
  Scenario S;
  Place F = S.function("f");
  Place Parallel = S.loop(F, 10, 1, 1'000'000'000);
  Place Serial = S.loop(F, 20);
  S.sample({S.in(Serial)}, 600);
  S.sample({S.in(Parallel)}, 400, 0);
  S.sample({S.in(Parallel)}, 500, 1);
  S.sample({S.in(Parallel)}, 9, 2);

  Report R = S.build();
  EXPECT_EQ(R.Ran.Threads, 2U);
  EXPECT_EQ(R.Loops.at(0).Id, "L20");
  EXPECT_DOUBLE_EQ(R.Loops[0].Timing->Deviation, 0.3);
  Time Spent = *loopOn(R, 10).Timing;
  EXPECT_DOUBLE_EQ(Spent.Self, 0.909);
  EXPECT_DOUBLE_EQ(Spent.MaxThread, 0.5);
  EXPECT_NEAR(*Spent.MaxThreadError, 2 * 0.5 / std::sqrt(500), 1e-12);
  EXPECT_EQ(Spent.Threads, 2U);
  EXPECT_NEAR(Spent.Wall, 909.0 / 1509, 1e-12);
  EXPECT_NEAR(Spent.Deviation, 0.05, 1e-12);
  EXPECT_NEAR(Spent.DeviationCoveragePct, (100 - 40) / 2.0, 1e-12);
  EXPECT_DOUBLE_EQ(*loopOn(R, 10).GFlops, 4);
  EXPECT_DOUBLE_EQ(*R.Totals.BalancePct, 75);
}

TEST(Threads, ProcessesOneAfterAnotherCountAsOne) {
  Scenario S;
  Place At = S.loop(S.function("f"), 10);
  S.sample({S.in(At)}, 300, 0, 0);
  S.sample({S.in(At)}, 400, 0, 1);
  S.process(1).StartNs = 500 * Millisecond;
  EXPECT_DOUBLE_EQ(S.build().Loops.at(0).Timing->MaxThread, 0.4);
  EXPECT_DOUBLE_EQ(S.build().Ran.Wall, 1.5);
  S.process(1).StartNs = 5000 * Millisecond;
  EXPECT_DOUBLE_EQ(S.build().Loops.at(0).Timing->MaxThread, 0.7);
  EXPECT_DOUBLE_EQ(S.build().Ran.Wall, 2);
}

TEST(Waiting, IsNotWork) {
  Scenario S;
  Place Step = S.loop(S.function("f"), 10);
  profile::Frame Caller = S.in(Step);
  profile::Frame Barrier =
      S.symbol(S.module("/lib/libomp.so.5"), "__kmpc_barrier");
  profile::Frame Yield = S.symbol(S.module("/lib/libc.so.6"), "sched_yield");
  profile::Frame Receive = S.symbol(S.module("/lib/libmpi.so.40"), "PMPI_Recv");
  profile::Frame Progress =
      S.symbol(S.module("/lib/mca_btl_vader.so"), "progress");
  S.sample({Yield, Barrier, Caller}, 100);
  S.sample({Progress, Receive, Caller}, 200);
  S.sample({Caller}, 50);
  Report R = S.build();
  EXPECT_DOUBLE_EQ(*R.Loops.at(0).Wait, 0.3);
  EXPECT_DOUBLE_EQ(R.Loops[0].Timing->Total, 0.05);
  EXPECT_DOUBLE_EQ(R.Totals.Outside->Seconds, 0.3);
}

TEST(Waiting, ExcludesWhatOpenMPRunsOrHandsOut) {
  Scenario S;
  profile::Frame Caller = S.in(S.loop(S.function("f"), 10));
  uint32_t OpenMP = S.module("/lib/libomp.so.5");
  S.sample({S.symbol(S.module("/lib/libblas.so"), "dgemm"),
            S.symbol(OpenMP, "__kmpc_fork_call"), Caller},
           100);
  S.sample({S.symbol(OpenMP, "__kmpc_dispatch_next_4"), Caller}, 100);
  Loop Result = S.build().Loops.at(0);
  EXPECT_EQ(Result.Wait, 0.0);
  EXPECT_DOUBLE_EQ(*Result.Calls, 0.2);
}

TEST(Time, FunctionsHaveInclusiveTimesByWallAndByThread) {
  Scenario S;
  profile::Frame Outer = S.symbol(0, "outer");
  profile::Frame Inner = S.symbol(0, "inner");
  S.sample({Inner, Outer, Inner, Outer}, 300);
  S.sample({Outer}, 100);
  S.sample({Inner}, 200);
  S.sample({Inner, Outer}, 200, 1);
  report::Time Time = functionNamed(S.build(), "outer").Timing;
  EXPECT_DOUBLE_EQ(Time.TotalWall, 600.0 / 800 * 0.6);
  EXPECT_EQ(Time.MaxThreadTotal, 0.4);
}

TEST(CallTree, KeepsCallSitesAndInlinedCallsAndMergesThreads) {
  Scenario S;
  Place Main = S.function("main");
  Place Outer = S.loop(Main, 40);
  Place Inner = S.innerLoop(Outer, 12);
  S.loopAt(Inner).SourceFunction = "scale";
  S.loopAt(Inner).InlinedAt = {{0, 30, 3}, {0, 41, 5}};
  profile::Frame Leaf = S.symbol(0, "leaf");
  profile::Frame FirstCall = S.in(Inner);
  profile::Frame SecondCall = FirstCall;
  ++SecondCall.Address;
  S.sample({Leaf, FirstCall}, 3);
  S.sample({Leaf, SecondCall}, 5);
  S.sample({Leaf, FirstCall}, 4, /*Thread=*/1);
  Report R = S.build();

  auto NameOf = [&](const ContextNode &Node) -> std::string {
    switch (Node.Kind) {
    case ContextKind::Function:
      return R.Functions[Node.Index].Name;
    case ContextKind::Loop:
      return R.Loops[Node.Index].Id;
    case ContextKind::Inlined:
      return R.Calls.InlinedCalls[Node.Index].Callee + "@" +
             R.Calls.InlinedCalls[Node.Index].CallSite.label();
    default:
      return Node.Address == FirstCall.Address    ? "first"
             : Node.Address == SecondCall.Address ? "second"
                                                  : "sampled";
    }
  };
  std::vector<std::string> Paths;
  for (auto [Id, Node] : llvm::enumerate(R.Calls.Nodes))
    if (Node.Samples) {
      std::string &Path = Paths.emplace_back();
      for (const ContextNode *Outer : R.Calls.pathTo(Id))
        Path += NameOf(*Outer) + " ";
      Path += std::to_string(Node.Samples);
    }
  EXPECT_THAT(
      Paths,
      ElementsAre(
          "main L40 @app.c:41 scale@app.c:30 L12 first leaf sampled 7",
          "main L40 @app.c:41 scale@app.c:30 L12 second leaf sampled 5"));
}
