//===- QueryTest.cpp - Filters, order and limits --------------------------===//
//
// All on one small program, whose loops are named by their ids.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Query.h"
#include "test/unit/Scenario.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::report;
using namespace loopreport::test;
using testing::EndsWith;
using testing::StartsWith;

namespace {

class Queries : public testing::Test {
protected:
  void SetUp() override {
    Scenario S;
    Place Outer = S.loop(S.function("solve", "/src/solve.c"), 10, 1, 5);
    Place Inner =
        S.version(S.innerLoop(Outer, 12), facts::VersionKind::Vector, 500);
    Place Other = S.loop(
        S.function("pack", "/src/io.c", S.module("/lib/libio.so")), 30, 1, 900);
    S.loop(S.function("unused", "/src/io.c"), 50, 0, 0);
    S.sample({S.in(Inner)}, 600);
    S.sample({S.in(Other)}, 300);
    S.sample({S.in(Outer)}, 100);
    R = S.build();
  }

  /// The ids of the loops chosen, or the error.
  std::string ids() const {
    llvm::Expected<Selection> Chosen = select(R, Asked);
    if (!Chosen)
      return toString(Chosen.takeError());
    return join(
        llvm::map_range(Chosen->Loops,
                        [&](uint32_t Index) { return R.Loops[Index].Id; }),
        " ");
  }

  std::string named(const char *Name) {
    Asked.Loop = Name;
    return ids();
  }

  Report R;
  Query Asked;
};

} // namespace

TEST_F(Queries, AConciseReportKeepsTheLeadOfALoopPastItsTable) {
  R.Loops.resize(40, R.Loops[0]);
  for (Loop &Added : llvm::drop_begin(R.Loops, 4))
    Added.Timing->Self = 1e-3;
  R.Leads = {{39, 0}};
  Asked.Concise = true;
  Selection Chosen = cantFail(select(R, Asked));
  EXPECT_THAT(Chosen.Loops, testing::Not(testing::Contains(39)));
  EXPECT_EQ(Chosen.Leads.size(), 1U);
}

TEST_F(Queries, ListEveryLoopHottestFirst) {
  EXPECT_EQ(ids(), "L12 L30 L10 L50");
}

TEST_F(Queries, Sort) {
  Asked.Sort = SortKey::Total;
  EXPECT_EQ(ids(), "L10 L12 L30 L50");
  Asked.Sort = SortKey::Iterations;
  EXPECT_EQ(ids(), "L30 L12 L10 L50");
  Asked.Sort = SortKey::Location;
  EXPECT_EQ(ids(), "L30 L50 L10 L12");
}

TEST_F(Queries, ARateFromTooFewSamplesSortsLast) {
  Asked.Sort = SortKey::GFlops;
  EXPECT_THAT(ids(), StartsWith("L30"));
  R.Loops[1].Timing->Samples = 15;
  EXPECT_THAT(ids(), EndsWith("L30 L50"));
}

TEST_F(Queries, FilterByName) {
  Asked.Function = "solv";
  EXPECT_EQ(ids(), "L12 L10");
  Asked = {};
  Asked.File = "io.c";
  EXPECT_EQ(ids(), "L30 L50");
  Asked.Module = "libio";
  EXPECT_EQ(ids(), "L30");
}

TEST_F(Queries, FilterByFigure) {
  Asked.MinCoveragePct = 10;
  EXPECT_EQ(ids(), "L12 L30 L10");
  Asked.Innermost = true;
  EXPECT_EQ(ids(), "L12 L30");
  Asked.NotVectorized = true;
  EXPECT_EQ(ids(), "L30");
}

TEST_F(Queries, TopAccountsForTheRestAndKeepsTheTreeWhole) {
  Asked.Top = 1;
  Selection Chosen = llvm::cantFail(select(R, Asked));
  EXPECT_EQ(Chosen.MoreLoops, 3U);
  EXPECT_EQ(Chosen.MoreThatNeverRan, 1U);
  EXPECT_DOUBLE_EQ(*Chosen.MoreLoopsPct, 40);
  ASSERT_EQ(Chosen.Tree.size(), 2U);
  EXPECT_EQ(R.Loops[R.Tree[Chosen.Tree[0]].Loop].Id, "L10");
}

TEST_F(Queries, AConciseListDropsLoopsThatNeverRan) {
  Asked.Concise = true;
  EXPECT_EQ(ids(), "L12 L30 L10");
}

TEST_F(Queries, AConciseListDropsUnsampledLoopsUnlessTheyAreAllThereIs) {
  R.Loops[3].Work.Iterations = 1;
  Asked.Concise = true;
  EXPECT_EQ(ids(), "L12 L30 L10");
  Asked.Function = "unused";
  EXPECT_EQ(ids(), "L50");
}

TEST_F(Queries, NameOneLoop) {
  EXPECT_EQ(named("L30"), "L30");
  EXPECT_EQ(named("solve.c:10"), "L10");
  EXPECT_EQ(named("/src/solve.c:12:3"), "L12");
  EXPECT_EQ(named("src/solve.c:11"), "L10");
  EXPECT_EQ(named("solve.c:13"), "L12");
}

TEST_F(Queries, ExplainANameThatFindsNoLoop) {
  EXPECT_THAT(named("io.c:47"), EndsWith("the nearest is io.c:50"));
  EXPECT_THAT(named("olve.c:10"), StartsWith("no loop is named"));
  EXPECT_THAT(named("io.c"), StartsWith("no loop is named"));
  EXPECT_THAT(named(""), StartsWith("no loop is named"));
}
