//===- CompareTest.cpp - Runs side by side --------------------------------===//
//
// Made-up runs, so that no verdict depends on timing.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Compare.h"
#include "test/unit/Scenario.h"
#include "tools/pipeline/Merge.h"
#include "tools/views/Views.h"

#include <gmock/gmock.h>

#include <deque>
#include <random>

using namespace loopreport;
using namespace loopreport::compare;
using namespace loopreport::test;
using report::Report;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

namespace {

/// Its wall time is that of its first thread.
Report finish(Scenario &S) {
  S.process().WallNs = S.process().Threads[0].CpuNs;
  return S.build();
}

/// A loop on line 10, 20, ... for each number of samples.
Report runOf(const std::vector<uint64_t> &Samples) {
  Scenario S;
  for (auto [Index, Sample] : llvm::enumerate(Samples))
    S.sample({S.in(S.loop(S.function("f" + std::to_string(Index)),
                          10 + 10 * Index))},
             Sample);
  return finish(S);
}

/// Two threads work in one loop, and then wait at a barrier.
Report team(std::array<uint64_t, 2> Work, std::array<uint64_t, 2> Wait,
            uint64_t WallMs) {
  Scenario S;
  Place Hot = S.loop(S.function("f"), 10);
  profile::Frame Barrier =
      S.symbol(S.module("/lib/libomp.so.5"), "__kmp_barrier");
  for (size_t Thread : {0, 1}) {
    S.sample({S.in(Hot)}, Work[Thread], Thread);
    S.sample({Barrier}, Wait[Thread], Thread);
  }
  S.process().WallNs = WallMs * Millisecond;
  return S.build();
}

Report repeated(const std::vector<Report> &All) {
  report::Repeats Times;
  std::vector<double> Walls;
  for (const Report &Report : All) {
    Times.add(Report);
    Walls.push_back(Report.Ran.Wall);
  }
  Report Typical = All[report::typicalRepeat(Walls)];
  pipeline::merge(Typical, Times.summarize(Typical, {}));
  return Typical;
}

Report repeatsOf(const std::vector<uint64_t> &Samples) {
  std::vector<Report> All;
  All.reserve(Samples.size());
  for (uint64_t Sample : Samples)
    All.push_back(runOf({Sample}));
  return repeated(All);
}

struct Compared : Comparison {
  explicit Compared(std::vector<Report> Given) : Reports(std::move(Given)) {
    std::deque<report::Sources> Texts;
    std::vector<Input> Inputs;
    Inputs.reserve(Reports.size());
    for (const Report &Report : Reports)
      Inputs.push_back({&Report, &Texts.emplace_back(Report)});
    static_cast<Comparison &>(*this) = build(Inputs, {});
  }

  /// Of the reference's loop on that line, in the second run.
  const Cell &at(uint32_t Line) const {
    return llvm::find_if(Loops,
                         [&](const Row &Row) {
                           return loop(Row, 0) &&
                                  loop(Row, 0)->Where.Line == Line;
                         })
        ->Cells[1];
  }

  /// For each row, its line in each run or 0.
  std::vector<std::vector<uint32_t>> lines() const {
    std::vector<std::vector<uint32_t>> All(Loops.size());
    for (auto [Row, Own] : llvm::zip(Loops, All))
      for (size_t Run = 0; Run < Runs.size(); ++Run)
        Own.push_back(loop(Row, Run) ? loop(Row, Run)->Where.Line : 0);
    return All;
  }

  std::vector<Report> Reports;
};

/// One function, whose loops have those lines and iterations.
Report withLoops(const std::vector<std::pair<uint32_t, uint64_t>> &Loops,
                 const char *Checksum, const char *File = "/src/app.c",
                 const char *Name = "f") {
  Scenario S;
  Place F = S.function(Name, File);
  S.functionAt(F).Facts.Files[0].MD5 = Checksum;
  for (auto [Line, Iterations] : Loops)
    S.loop(F, Line, 1, Iterations);
  return S.build();
}

using Lines = std::vector<uint32_t>;

} // namespace

TEST(Verdict, OfSingleRunsNeedsMoreThanTheNoiseFloor) {
  auto GainOf = [](uint64_t Before, uint64_t After) {
    return *Compared({runOf({Before}), runOf({After})}).at(10).Gain;
  };
  EXPECT_FALSE(GainOf(119'000, 100'000).showsChange());
  EXPECT_EQ(GainOf(110'000, 100'000).Verdict, Verdict::Same);
  EXPECT_EQ(GainOf(125'000, 100'000).Verdict, Verdict::Faster);
  EXPECT_EQ(GainOf(100'000, 125'000).Verdict, Verdict::Slower);
  // For many samples: 1.96 standard errors of the logarithm, and then 20%.
  EXPECT_NEAR(*GainOf(20'000, 10'000).Low,
              2 / std::exp(1.96 * std::sqrt(1 / 2e4 + 1 / 1e4)) / 1.2, 1e-3);
  EXPECT_EQ(GainOf(12, 6).Verdict, Verdict::Inconclusive);
}

TEST(Verdict, NeedsNoSampleInTheFasterRun) {
  Speedup Gain = *Compared({runOf({500, 100}), runOf({0, 100})}).at(10).Gain;
  EXPECT_EQ(Gain.Verdict, Verdict::Faster);
  EXPECT_EQ(Gain.Ratio, std::nullopt);
  EXPECT_GT(Gain.Low, 50);
}

TEST(Verdict, OfRepeatedRunsFollowsTheirSpread) {
  Report Steady = repeatsOf({10'000, 10'050, 9'950, 10'020, 9'980});
  Compared Close({Steady, repeatsOf({9'000, 9'050, 8'950, 9'020, 8'980})});
  EXPECT_EQ(Close.at(10).Gain->Verdict, Verdict::Faster);
  EXPECT_DOUBLE_EQ(*Close.at(10).Gain->Ratio, 10'000.0 / 9'000);
  Compared Wild({Steady, repeatsOf({7'000, 14'000, 6'000, 12'000, 7'500})});
  EXPECT_FALSE(Wild.at(10).Gain->showsChange());
}

TEST(Verdict, OfAFewRepeatsIsAsSureAsOfOneRun) {
  Compared Runs({repeatsOf({800, 1000, 1250}), repeatsOf({1400, 1750, 2200})});
  EXPECT_EQ(Runs.at(10).Gain->Verdict, Verdict::Slower);
}

// Each run has 40 loops of falling size, and is up to 7% off as a whole.
TEST(Verdict, SeldomRaisesAFalseAlarmAndFindsADoubling) {
  std::mt19937 Random(1);
  auto Draw = [&](size_t Repeats, double FirstFactor) {
    std::vector<Report> All;
    while (All.size() < Repeats) {
      double Speed = std::uniform_real_distribution(0.93, 1.07)(Random);
      std::vector<uint64_t> Samples;
      for (double Mean = 400; Samples.size() < 40; Mean *= 0.85)
        Samples.push_back(std::poisson_distribution<uint64_t>(
            Mean * Speed * (Samples.empty() ? FirstFactor : 1))(Random));
      All.push_back(runOf(Samples));
    }
    return Repeats > 1 ? repeated(All) : All.front();
  };
  for (size_t Repeats : {1, 5}) {
    int Alarms = 0;
    int Found = 0;
    for (int Trial = 0; Trial < 100; ++Trial) {
      Compared Runs({Draw(Repeats, 1), Draw(Repeats, 2)});
      Found += Runs.at(10).Gain->Verdict == Verdict::Slower;
      Alarms += llvm::any_of(Runs.Loops, [&](const Row &Row) {
        return Runs.loop(Row, 0)->Where.Line != 10 &&
               Row.Cells[1].Gain->showsChange();
      });
    }
    EXPECT_LE(Alarms, 5);
    EXPECT_GE(Found, 99);
  }
}

TEST(Speedup, IsOfTheBusiestThreadWithNestedLoops) {
  auto Nest = [](std::vector<uint64_t> InnerByThread) {
    Scenario S;
    Place Outer = S.loop(S.function("f"), 10);
    Place Inner = S.innerLoop(Outer, 12);
    for (auto [Thread, Samples] : llvm::enumerate(InnerByThread)) {
      S.sample({S.in(Inner)}, Samples, Thread);
      S.sample({S.in(Outer)}, 100, Thread);
    }
    return finish(S);
  };
  Compared Runs({Nest({1100}), Nest({700, 400})});
  EXPECT_DOUBLE_EQ(*Runs.at(10).Gain->Ratio, 1200.0 / 800);
  EXPECT_DOUBLE_EQ(*Runs.at(10).EfficiencyPct, 75);
}

TEST(Causes, AreTheLoopsThatChangedAndAddUp) {
  Compared Runs({runOf({3000, 1000, 500}), runOf({1000, 1020, 1000})});
  const Contender &Own = Runs.Runs[1];
  ASSERT_EQ(Own.Causes.size(), 2U);
  EXPECT_DOUBLE_EQ(Own.Causes[0].To - Own.Causes[0].From, -2);
  EXPECT_DOUBLE_EQ(Own.Causes[1].To - Own.Causes[1].From, 0.5);
  EXPECT_NEAR(Own.Unexplained, 0.02, 1e-9);
}

TEST(Causes, IncludeWaitingAndTimeOffTheCpu) {
  Compared Runs({team({1000, 900}, {0, 100}, 1000),
                 team({1000, 900}, {2000, 2500}, 3700)});
  const Contender &Own = Runs.Runs[1];
  ASSERT_EQ(Own.Causes.size(), 2U);
  EXPECT_EQ(Own.Causes[0].Source, Cause::Kind::Waiting);
  EXPECT_NEAR(Own.Causes[0].To - Own.Causes[0].From, 2, 1e-9);
  EXPECT_EQ(Own.Causes[1].Source, Cause::Kind::OffCpu);
  EXPECT_NEAR(Own.Causes[1].To - Own.Causes[1].From, 0.7, 1e-9);
  EXPECT_NEAR(Own.Unexplained, 0, 1e-9);
  EXPECT_DOUBLE_EQ(*Own.Cpu.Gain->Ratio, 2 / 6.4);
}

TEST(Causes, DoNotCountTheWaitForASlowerLoopTwice) {
  Compared Runs(
      {team({1000, 1000}, {0, 0}, 1000), team({1900, 100}, {0, 1800}, 1900)});
  const Contender &Own = Runs.Runs[1];
  ASSERT_EQ(Own.Causes.size(), 1U);
  EXPECT_EQ(Own.Causes[0].Source, Cause::Kind::Loop);
  EXPECT_NEAR(Own.Unexplained, 0, 1e-9);
}

TEST(Verdict, OfCpuTimeUsesEveryRepeat) {
  auto Spinning = [](uint64_t Wait) {
    return repeated({team({1000, 500}, {0, Wait}, 1000),
                     team({1000, 500}, {0, Wait + 5}, 1000),
                     team({1000, 500}, {0, Wait + 10}, 1000)});
  };
  // That is less than the noise floor of single runs.
  Compared Runs({Spinning(0), Spinning(200)});
  EXPECT_FALSE(Runs.Runs[1].Whole.Gain->showsChange());
  EXPECT_EQ(Runs.Runs[1].Cpu.Gain->Verdict, Verdict::Slower);
  EXPECT_DOUBLE_EQ(*Runs.Runs[1].Cpu.Gain->Ratio, 1.505 / 1.705);
}

TEST(Causes, DoNotIncludeTimeThatOnlyMovedToTheOuterLoop) {
  auto Nest = [](bool Unrolled) {
    Scenario S;
    Place Outer = S.loop(S.function("f"), 10);
    Place Inner = S.innerLoop(Outer, 12);
    if (Unrolled)
      S.versionAt(Inner).Kind = facts::VersionKind::Unrolled;
    S.sample({S.in(Unrolled ? Outer : Inner)}, 2000);
    return finish(S);
  };
  Compared Runs({Nest(false), Nest(true)});
  EXPECT_TRUE(Runs.Runs[1].Causes.empty());
  EXPECT_FALSE(Runs.at(12).Gain->showsChange());
  EXPECT_EQ(Runs.at(12).Changes.front().Message,
            "now fully unrolled, was a loop");
}

TEST(Matching, GoesByLineInAnUnchangedFile) {
  EXPECT_THAT(Compared({withLoops({{10, 5}, {20, 7}}, "a"),
                        withLoops({{20, 5}, {30, 7}}, "a", "/other/app.c")})
                  .lines(),
              UnorderedElementsAre(Lines{10, 0}, Lines{20, 20}, Lines{0, 30}));
}

TEST(Matching, FollowsALoopThatAnotherPushedDown) {
  EXPECT_THAT(Compared({withLoops({{10, 500}}, "a"),
                        withLoops({{10, 7}, {20, 500}}, "b"),
                        withLoops({{10, 500}, {20, 7}}, "b")})
                  .lines(),
              UnorderedElementsAre(Lines{10, 20, 20}, Lines{0, 10, 10}));
}

TEST(Matching, KeepsTheOrderWhenCountsAgreeByChance) {
  EXPECT_THAT(Compared({withLoops({{10, 100}, {20, 200}}, "a"),
                        withLoops({{13, 200}, {26, 400}}, "b")})
                  .lines(),
              UnorderedElementsAre(Lines{10, 13}, Lines{20, 26}));
}

TEST(Matching, FollowsLoopsThatChangedPlacesOrNames) {
  Report Before = withLoops({{10, 100}, {20, 200}}, "a");
  EXPECT_THAT(
      Compared({Before, withLoops({{10, 200}, {20, 100}}, "b")}).lines(),
      UnorderedElementsAre(Lines{10, 20}, Lines{20, 10}));
  for (auto [File, Name] : {std::pair("/src/app.c", "g"), {"/src/v2.c", "f"}})
    EXPECT_THAT(
        Compared({Before, withLoops({{30, 100}, {40, 200}}, "b", File, Name)})
            .lines(),
        UnorderedElementsAre(Lines{10, 30}, Lines{20, 40}));
}

TEST(Matching, KeepsFilesOfOneNameApart) {
  auto Two = [](const std::string &Root, uint32_t Shift) {
    Scenario S;
    S.loop(S.function("init", Root + "/a/util.c"), 10 + Shift);
    S.loop(S.function("init", Root + "/b/util.c"), 20 - Shift);
    return S.build();
  };
  EXPECT_THAT(Compared({Two("/old", 0), Two("/new", 10)}).lines(),
              UnorderedElementsAre(Lines{10, 20}, Lines{20, 10}));
}

TEST(Matching, KeepsStaticFunctionsOfOneNameApart) {
  auto Two = [](const std::string &Root, uint64_t First, uint64_t Second) {
    Scenario S;
    for (auto [Folder, Samples] : {std::pair("/a", First), {"/b", Second}}) {
      Place F = S.function("init");
      S.Binaries[0].Symbols.back().File = Root + Folder + "/util.c";
      S.Binaries[0].Symbols.back().Line = 1;
      S.sample({S.outsideLoops(F)}, Samples);
    }
    return finish(S);
  };
  Compared Runs({Two("/old", 1000, 500), Two("/new", 250, 500)});
  EXPECT_EQ(Runs.Functions[0].Cells[1].Gain->Ratio, 4);
}

TEST(Changes, GiveCountsExactly) {
  auto Said = [](uint64_t Before, uint64_t After) {
    return Compared(
               {withLoops({{10, Before}}, "a"), withLoops({{10, After}}, "a")})
        .at(10)
        .Changes.front()
        .Message;
  };
  EXPECT_EQ(Said(50, 100), "twice the iterations");
  EXPECT_EQ(Said(800, 100), "1/8 of the iterations");
  EXPECT_EQ(Said(100, 150), "1.50 times the iterations");
  EXPECT_EQ(Said(1ULL << 60, (1ULL << 60) - 2), "2 fewer iterations");
}

TEST(Changes, NameSpills) {
  auto Spilling = [](uint32_t Stores) {
    Scenario S;
    Place Hot = S.loop(S.function("f"), 10);
    auto Code = std::make_shared<machine::Figures>();
    Code->Mix[machine::InstructionClass::StackStore].Count = Stores;
    S.functionAt(Hot).Code[S.versionAt(Hot).Tag] = Code;
    return S.build();
  };
  EXPECT_EQ(Compared({Spilling(0), Spilling(3)}).at(10).Changes.front().Message,
            "spills appeared");
}

TEST(Markdown, FitsACommentOnGitHub) {
  Compared Runs({runOf(std::vector<uint64_t>(300, 10)),
                 runOf(std::vector<uint64_t>(300, 10))});
  report::Query Query;
  Query.Top = 300;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  views::printComparisonMarkdown(Out, Runs,
                                 llvm::cantFail(select(Runs, Query)));
  EXPECT_LT(Text.size(), 65'536U);
  EXPECT_THAT(Text, HasSubstr("more are left out"));
}
