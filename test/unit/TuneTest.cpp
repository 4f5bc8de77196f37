//===- TuneTest.cpp - Outputs, plans and rankings -------------------------===//

#include "runtime/ProbeFormat.h"
#include "tools/diagnose/RuleContext.h"
#include "tools/report/Differential.h"
#include "tools/stats/Ratios.h"
#include "tools/tune/Plan.h"
#include "tools/tune/Ranking.h"
#include "tools/tune/Rewrites.h"
#include "tools/tune/UserPatch.h"

#include <gmock/gmock.h>

#include <cmath>
#include <list>
#include <random>

using namespace loopreport;
using namespace loopreport::tune;
using llvm::StringRef;

namespace {

bool agree(StringRef Expected, StringRef Actual, double Relative = 0,
           double Absolute = 0) {
  return !compareOutputs(Expected, Actual, {{"^time"}, Relative, Absolute});
}

TEST(Outputs, AreComparedExactlyByDefault) {
  EXPECT_TRUE(agree("a 1.0\n", "a 1.0\n"));
  for (StringRef Other :
       {"a 1.00\n", "a  1.0\n", "a 1.0", "a 1.0\n\n", "", "a 1.0\r\n"})
    EXPECT_FALSE(agree("a 1.0\n", Other)) << Other.str();
  EXPECT_FALSE(agree("0.0\n", "-0.0\n"));
}

TEST(Outputs, LeaveOutIgnoredLinesWhereverTheyAre) {
  EXPECT_TRUE(agree("time 1\na\n", "time 2\na\n"));
  EXPECT_TRUE(agree("a\nb\ntime 1", "time 2\na\ntime 3\ntime 4\nb\n"));
  EXPECT_FALSE(agree("time 1\na\n", "time 2\nb\n"));
  EXPECT_FALSE(agree("a time 1\n", "a time 2\n"));
}

TEST(Outputs, AllowFractionsATolerance) {
  EXPECT_TRUE(agree("x=1.0000,-2.5e-3\n", "x=1.0009,-2.501e-3\n", 1e-3));
  EXPECT_FALSE(agree("x=1.0000\n", "x=1.0011\n", 1e-3));
  EXPECT_TRUE(agree("1000 9.9999\n", "1000.01  10\n", 1e-3));
  EXPECT_TRUE(agree("a 0.00  1e-17\n", "a-0.00 -2e-17\n", 0, 1e-12));
  EXPECT_FALSE(agree("1e-17\n", "-1e-17\n", 0.5));
}

TEST(Outputs, AllowNothingElseOne) {
  for (auto [Expected, Actual] :
       {std::pair("1000000", "1000001"),
        {"18446744073709551614", "18446744073709551615"},
        {"1.0", "nan"},
        {"1.0", "inf"},
        {"1.0 2.0", "1.0"},
        {"v1.5", "v2.5"},
        {"12e34ab", "13e34ab"},
        {"a b", "ab"},
        {"-5", "5"}})
    EXPECT_FALSE(agree(Expected, Actual, 1)) << Actual;
  EXPECT_FALSE(agree(StringRef("\0 1.0", 5), StringRef("\0 1.1", 5), 1));
}

TEST(Outputs, TellHowFarApartNumbersAre) {
  std::optional<Difference> Found =
      compareOutputs("a\n1.0\n4.0\n", "a\n1.25\n5.0\n", {});
  EXPECT_EQ(Found->First, "line 2 is `1.25`, not `1.0`");
  EXPECT_DOUBLE_EQ(*Found->Relative, 0.2);
  EXPECT_FALSE(compareOutputs("1.0\na\n", "1.1\nb\n", {})->Relative);
}

/// Ten lines of two bytes.
constexpr StringRef TenLines = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n";

Replacement replacingLines(size_t First, size_t Last, std::string Text) {
  return replacing("no.c", TenLines, 2 * (First - 1), (2 * (Last - First)) + 1,
                   std::move(Text));
}

std::pair<uint32_t, uint32_t> moved(llvm::ArrayRef<Replacement> Edits,
                                    uint32_t Line, uint32_t LastLine = 0) {
  HotLoop Loop;
  Loop.Where = {"no.c", "no.c", Line};
  Loop.LastLine = LastLine;
  HotLoop Moved = movedBy(Edits, Loop).value_or(HotLoop());
  return {Moved.Where.Line, Moved.LastLine};
}

TEST(Edits, MoveTheLoopsAfterThem) {
  using testing::Pair;
  // Lines 3 and 4 become four lines, and a pragma goes before line 7.
  Replacement Edits[] = {replacingLines(3, 4, "1\n2\n3\n4"),
                         replacing("no.c", TenLines, 12, 0, "#P\n")};
  EXPECT_THAT(moved(Edits, 2), Pair(2, 0));
  EXPECT_THAT(moved(Edits, 4), Pair(0, 0));
  EXPECT_THAT(moved(Edits, 5), Pair(7, 0));
  EXPECT_THAT(moved(Edits, 7), Pair(10, 0));
  EXPECT_THAT(moved(Edits, 3, 4), Pair(3, 6));
  EXPECT_THAT(moved(Edits, 2, 8), Pair(2, 11));
  EXPECT_THAT(moved(Edits, 4, 6), Pair(0, 0));
}

TEST(Rewrites, AreSortedAndMustLieInTheFile) {
  constexpr StringRef Output = R"({"loops": [
    {"file": "no.c", "line": 9, "reason": "it has a call", "rewrites": []},
    {"file": "no.c", "line": 4, "reason": null, "rewrites": [
      {"offset": 4, "length": 3, "text": "x", "description": "low", "safety": "proved", "promise": 0.1},
      {"offset": 19, "length": 2, "text": "y", "description": "out", "safety": "proved", "promise": 1},
      {"offset": 4, "length": 3, "text": "z", "description": "high", "safety": "guarded", "promise": 0.5,
       "remedies": ["low-reuse"]}]}]})";
  LoopRewrites Found = parseRewrites(Output, {"no.c", "", 4}, TenLines);
  ASSERT_EQ(Found.Rewrites.size(), 2U);
  EXPECT_EQ(Found.Rewrites[0].Description, "high");
  EXPECT_EQ(Found.Rewrites[0].Safety, report::Safety::Guarded);
  EXPECT_EQ(Found.Rewrites[0].Remedies, Words{"low-reuse"});
  EXPECT_EQ(Found.Rewrites[0].Edit.FirstLine, 3U);
  EXPECT_EQ(Found.Rewrites[0].Edit.LastLine, 4U);
  EXPECT_EQ(parseRewrites(Output, {"no.c", "", 9}, TenLines).Reason,
            "it has a call");
  EXPECT_NE(parseRewrites("[", {"no.c", "", 9}, TenLines).Reason, "");
}

/// One hot loop on an x86 CPU with 256-bit vectors.
struct PlanningRewrites : testing::Test {
  PlanningRewrites() {
    Whole.Ran.Kind = llvm::Triple::x86_64;
    Whole.Ran.VectorBits = 256;
    Loop.Where = {"no.c", "no.c", 4, 1};
    Loop.Code.emplace().Machine = std::make_shared<machine::Figures>();
    Loop.Timing.emplace().CoveragePct = 50;
    Loop.Timing->Samples = 1000;
  }

  void offer(const char *Text, double Promise, Words Remedies,
             report::Safety Safety = report::Safety::Proved) {
    Offered.Rewrites.push_back({replacingLines(3, 4, Text), Text, Safety,
                                Promise, std::move(Remedies)});
  }
  /// The changes in their order, each with its finding.
  Words plan(const char *Recorded = "cc -O2") {
    Request Asked;
    Asked.MostLoops = 1;
    report::Sources Text(Whole);
    diagnose::Settings With;
    diagnose::ReportContext Context(Whole, Text, With);
    Subject Target = {{"app"}, Recorded};
    Target.FindRewrites = [&](llvm::ArrayRef<RewriteSite> Sites) {
      Vectors = {Sites.front().VectorBits, Sites.front().VectorRegisters};
      return std::vector{Offered};
    };
    Changes = makePlan(&Context, Target, Asked).Changes;
    Words Order;
    for (const Change &Planned : Changes)
      Order.push_back(Planned.text() + ":" + Planned.Finding);
    return Order;
  }

  report::Report Whole;
  report::Loop &Loop = Whole.Loops.emplace_back();
  LoopRewrites Offered;
  std::vector<Change> Changes;
  std::pair<uint32_t, uint32_t> Vectors;
};

TEST_F(PlanningRewrites, FollowsTheFindings) {
  Loop.Findings.emplace_back().Id = "low-reuse";
  Loop.Findings.emplace_back().Id = "reloaded-bound";
  offer("unrelated", 0.9, {"index-wraps"});
  offer("second", 0.8, {"reloaded-bound"});
  offer("both", 0.7, {"reloaded-bound", "low-reuse"});
  Words Order = plan();
  Order.resize(3);
  EXPECT_EQ(Order,
            (Words{"both:low-reuse", "second:reloaded-bound", "unrelated:"}));
}

TEST_F(PlanningRewrites, TriesAnExactOneEarly) {
  for (const char *Text : {"a", "b", "c"})
    offer(Text, 0.9, {}, report::Safety::Rounding);
  offer("exact", 0.1, {});
  EXPECT_EQ(plan()[1], "exact:");
  EXPECT_THAT(Changes[0].Assumes,
              testing::ElementsAre(testing::HasSubstr("may be reordered")));
  EXPECT_THAT(Changes[1].Assumes, testing::IsEmpty());
}

TEST_F(PlanningRewrites, AsksForTheVectorsOfTheBuild) {
  using testing::Pair;
  plan();
  EXPECT_THAT(Vectors, Pair(128, 16));
  plan("cc -O2 -march=native");
  EXPECT_THAT(Vectors, Pair(256, 16));
  Loop.TargetVectorBits = 256;
  Loop.TargetCPU = "skylake-avx512";
  plan();
  EXPECT_THAT(Vectors, Pair(256, 32));
}

TEST(Diffs, AreSplitByFile) {
  std::vector<FileDiff> Diffs = llvm::cantFail(splitDiff(
      "Try this.\n--- a/x y.c\t2027\n+++ b/x y.c\n@@ -1 +1 @@\n--- i;\n+++ i;\n"
      "diff --git a b\nindex 1..2\n--- \"a/\\303\\251.c\"\r\n+++ b/z.c\r\n@@ "
      "-1 +0,0 @@\r\n-z"));
  ASSERT_EQ(Diffs.size(), 2U);
  EXPECT_EQ(Diffs[0].OldName, "a/x y.c");
  EXPECT_EQ(Diffs[0].Hunks, "@@ -1 +1 @@\n--- i;\n+++ i;\n");
  EXPECT_EQ(Diffs[1].OldName, "a/\303\251.c");
  EXPECT_EQ(Diffs[1].NewName, "b/z.c");
}

/// Trials of a program that takes 100 s, with scripted times.
struct RankingEdits : testing::Test {
  /// Its nest or loop goes from Before to After seconds.
  Candidate *add(report::FixKind Kind, Replacement Edit, double Before,
                 double After) {
    Change What;
    What.Kind = Kind;
    What.Loop = Result.Loops.size();
    Result.Loops.emplace_back();
    Untouched.push_back(Before);
    What.Safety = report::Safety::Proved;
    What.Group =
        std::to_string(Edit.Offset) + "+" + std::to_string(Edit.Length);
    What.Edits = {std::move(Edit)};
    Candidate &Added = Candidates.emplace_back();
    Added.Trials = {Result.Trials.size()};
    Added.Program = {{100, 100}, {100 - Before + After, 100 - Before + After}};
    Result.Trials.push_back({.What = std::move(What)});
    timeNests();
    Ranks.judge(Added, 0.05);
    return &Added;
  }
  /// Each build has times for the nests that hold its change.
  void timeNests() {
    for (Candidate &Build : Candidates) {
      const Replacement &Edit = Ranks.trialOf(Build).What.Edits.front();
      Build.Loops.clear();
      for (auto [Other, Before] : llvm::zip(Result.Trials, Untouched)) {
        const Replacement &Nest = Other.What.Edits.front();
        double After = Before - 100 + Build.Program.Changed.front();
        PairedTimes &Times = Build.Loops.emplace_back();
        if (Nest.FirstLine <= Edit.FirstLine && Edit.LastLine <= Nest.LastLine)
          Times = {{Before, Before}, {After, After}};
      }
    }
  }
  Candidate *rewrite(size_t First, size_t Last, std::string Text, double Before,
                     double After) {
    return add(report::FixKind::Edit,
               replacingLines(First, Last, std::move(Text)), Before, After);
  }
  Candidate *rounding(Candidate *Single) {
    Ranks.trialOf(*Single).What.Safety = report::Safety::Rounding;
    return Single;
  }
  std::vector<size_t> combined(const CandidateList &Winners) {
    return Ranks.combinations(Winners, Winners).back();
  }

  TuneResult Result;
  Ranking Ranks{Result};
  std::list<Candidate> Candidates;
  /// The time of each of Result.Loops.
  std::vector<double> Untouched;
};

TEST_F(RankingEdits, PrefersTheShorterRewrite) {
  Candidate *Short = rewrite(3, 4, "short", 60, 20);
  Candidate *Long = rewrite(3, 4, "much longer", 60, 18);
  Candidate *Fast = rewrite(3, 4, "longer still, by far", 60, 15);
  EXPECT_EQ(Ranks.bestOfGroups({Long, Short}), CandidateList{Short});
  EXPECT_EQ(Ranks.bestOfGroups({Long, Short, Fast}), CandidateList{Fast});
}

// 20 s is 1.11 times 18 s, and 1.18 times 17 s.
TEST_F(RankingEdits, PrefersTheExactRewrite) {
  Candidate *Exact = rewrite(3, 4, "much longer", 60, 20);
  Candidate *Near = rounding(rewrite(3, 4, "short", 60, 18));
  Candidate *Far = rounding(rewrite(3, 4, "short", 60, 17));
  EXPECT_EQ(Ranks.bestOfGroups({Near, Exact}), CandidateList{Exact});
  EXPECT_EQ(Ranks.bestOfGroups({Far, Exact}), CandidateList{Far});
  // The nest around it has 10 s more: 30 s is 1.11 times 27 s, and 1.2 times 25.
  Candidate *NearOuter = rounding(rewrite(2, 5, "short", 70, 27));
  Candidate *FarOuter = rounding(rewrite(2, 5, "short", 70, 25));
  EXPECT_THAT(Ranks.combinations({NearOuter, Exact}, {}),
              testing::ElementsAre(Exact->Trials));
  EXPECT_EQ(combined({FarOuter, Exact}), FarOuter->Trials);
}

TEST_F(RankingEdits, WeighsANestAgainstAllTheNestsInIt) {
  Candidate *First = rewrite(3, 4, "x", 30, 10);
  Candidate *Second = rewrite(5, 6, "y", 30, 10);
  // Those two leave 20 s of the 60.
  Candidate *Slow = rewrite(2, 7, "z", 60, 30);
  Candidate *Fast = rewrite(2, 7, "z", 60, 15);
  EXPECT_THAT(combined({Slow, First, Second}), testing::ElementsAre(0, 1));
  EXPECT_EQ(combined({Fast, First, Second}), Fast->Trials);
}

// The rewrite halves what the pragma leaves, but 41 s is only 1.012 times 40.5.
TEST_F(RankingEdits, PrefersAPragmaToARewriteThatGainsLittleMore) {
  Candidate *Pragma = add(report::FixKind::Pragma,
                          replacing("no.c", TenLines, 4, 0, "#P\n"), 60, 1);
  Candidate *Long = rewrite(3, 4, "much longer", 60, 0.5);
  EXPECT_EQ(combined({Long, Pragma}), Pragma->Trials);
}

TEST_F(RankingEdits, CombinesNothingThatOverlaps) {
  auto PragmaAt = [&](size_t Line) {
    return add(report::FixKind::Pragma,
               replacing("no.c", TenLines, 2 * (Line - 1), 0, "#P\n"), 20, 15);
  };
  CandidateList Winners = {
      rewrite(3, 4, "inner", 20, 10), rewrite(2, 5, "outer", 50, 20),
      rewrite(6, 7, "apart", 20, 10), PragmaAt(5), PragmaAt(8)};
  EXPECT_THAT(combined(Winners), testing::ElementsAre(1, 2, 4));
}

TEST_F(RankingEdits, KeepsFlagsBesideAnEditOnlyIfTheyStillGain) {
  Candidate *Edit = rewrite(3, 4, "x", 60, 10);
  Candidate *Flags = add(report::FixKind::Flags, {}, 60, 40);
  Ranks.trialOf(*Flags).What.Edits.clear();
  Candidate Both = *Edit;
  Both.Trials = {0, 1};
  Both.Program.Changed = {49.9, 49.8};
  Ranks.recommend({Edit, &Both});
  EXPECT_TRUE(Ranks.trialOf(*Edit).Recommended);
  EXPECT_FALSE(Ranks.trialOf(*Flags).Recommended);
}

TEST_F(RankingEdits, KeepsAClearGainThatFewRunsCannotProve) {
  for (auto [Slowest, Wins] : {std::pair(2.0, true), std::pair(10.0, false)}) {
    Candidate *Small = rewrite(3, 4, "x", 3, 1);
    // The geometric means are 3 and 1.3.
    Small->Loops.back() = {{3, 3}, {0.5, Slowest}};
    Ranks.judge(*Small, 0.05);
    EXPECT_NE(Ranks.trialOf(*Small).Verdict, Verdict::Faster);
    EXPECT_EQ(isWinner(Ranks.trialOf(*Small)), Wins);
  }
}

TEST_F(RankingEdits, JudgesASmallNestByItsOwnTime) {
  Candidate *Small = rewrite(3, 4, "x", 3, 1);
  EXPECT_EQ(Ranks.trialOf(*Small).Verdict, Verdict::Faster);
  // The nest's time fell, but the program's did not.
  Candidate *Moved = rewrite(6, 7, "x", 60, 10);
  Moved->Program.Changed = {100, 100};
  EXPECT_EQ(Ranks.verdictOf(*Moved, 0.05), Verdict::Same);
}

TEST_F(RankingEdits, GivesUpOnSlowAndOutclassedRewrites) {
  CandidateList All = {
      rewrite(3, 4, "best", 60, 10), rewrite(3, 4, "near", 60, 15),
      rewrite(3, 4, "far", 60, 40), rewrite(6, 7, "slow", 20, 40)};
  EXPECT_FALSE(Ranks.isHopeless(*All[1], All));
  EXPECT_TRUE(Ranks.isHopeless(*All[2], All));
  EXPECT_TRUE(Ranks.isHopeless(*All[3], All));
}

TEST(Placeholders, StayOneWordAfterAnEqualsSign) {
  EXPECT_EQ(fillIn("cc {f} x {f}", "f", "-a -b"), "cc -a -b x -a -b");
  EXPECT_EQ(fillIn("make C={f}", "f", "-a -b"), "make C='-a -b'");
  EXPECT_EQ(fillIn("make C=\"{f}\" 'D={f}'", "f", "-a -b"),
            "make C=\"-a -b\" 'D=-a -b'");
  EXPECT_EQ(fillIn("echo \\\" C={f}", "f", "-a -b"), "echo \\\" C='-a -b'");
}

// The logarithms of the ratios are 0, 1 and 2; t(0.975, 2) is 4.302653.
TEST(Gains, HaveStudentsInterval) {
  Speedup Found = PairedTimes{{5, 2 * M_E, 7 * M_E * M_E}, {5, 2, 7}}.speedup();
  EXPECT_NEAR(std::log(*Found.Ratio), 1, 1e-9);
  EXPECT_NEAR(std::log(*Found.High), 1 + 4.302653 / std::sqrt(3), 1e-5);
  EXPECT_NEAR(std::log(*Found.Low), 1 - 4.302653 / std::sqrt(3), 1e-5);
}

// Three finalists are each truly twice as fast, and the luckiest is chosen. A
// 95% interval may lie above the truth 2.5% of the time: 100 of 4,000, with a
// standard deviation of 10. Uncorrected, the best of three would in about 7%.
TEST(Gains, AllowForTheChoiceAmongFinalists) {
  std::mt19937_64 Random(1);
  std::lognormal_distribution<double> Noise(0, 0.05);
  int Overstated = 0;
  for (int Search = 0; Search < 4000; ++Search) {
    TuneResult Result;
    Result.Trials = {{.What = {}, .Verdict = Verdict::Faster}};
    Candidate Finalists[3] = {};
    for (Candidate &Finalist : Finalists) {
      Finalist.Trials = {0};
      for (int Round = 0; Round < 20; ++Round) {
        Finalist.Program.Untouched.push_back(2);
        Finalist.Program.Changed.push_back(Noise(Random));
      }
    }
    Ranking(Result).recommend({&Finalists[0], &Finalists[1], &Finalists[2]});
    ASSERT_TRUE(Result.Best);
    Overstated += Result.Best->Program.Low > 2.0;
  }
  EXPECT_NEAR(Overstated, 100, 40);
}

TEST(Gains, CoverTheTruthUnderDrift) {
  std::mt19937 Random(1);
  std::lognormal_distribution Noise(0.0, 0.05);
  int Covered = 0;
  for (int Try = 0; Try < 1000; ++Try) {
    PairedTimes Times;
    for (int Round = 1; Round <= 8; ++Round) {
      Times.Untouched.push_back(1.5 * Round * Noise(Random));
      Times.Changed.push_back(Round * Noise(Random));
    }
    Covered += Times.speedup().Low < 1.5 && Times.speedup().High > 1.5;
  }
  EXPECT_NEAR(Covered, 950, 20);
}

TEST(Paces, FallInTheBucketThatHoldsThem) {
  for (uint64_t Pace = 0; Pace < uint64_t{1} << 45; Pace += 1 + Pace / 97) {
    unsigned Bucket = format::paceBucket(Pace);
    ASSERT_LE(format::leastPace(Bucket), Pace);
    ASSERT_GT(format::leastPace(Bucket + 1), Pace);
    ASSERT_LE(format::leastPace(Bucket + 1), Pace + Pace / 16 + 1);
  }
}

std::string verdictOf(double InProgram, double Original, double InL1,
                      double Arithmetic, double Accesses) {
  report::Differential Timed;
  Timed.InProgram = InProgram;
  Timed.Original = Original;
  Timed.InL1 = InL1;
  Timed.ArithmeticOnly = Arithmetic;
  Timed.AccessesOnly = Accesses;
  report::classify(Timed, {});
  return Timed.Verdict;
}

TEST(Replays, NameTheLimitOnlyIfTheyStandForTheLoop) {
  using testing::StartsWith;
  EXPECT_EQ(verdictOf(6.2, 6.2, 2, 1, 6),
            "memory-bound: 3.1x faster with data in L1");
  EXPECT_EQ(verdictOf(4, 4, 4, 4, 1),
            "compute-bound: 4.0x faster without its arithmetic");
  EXPECT_THAT(verdictOf(4, 4, 4, 2, 4), StartsWith("load-store-bound: 2.0x"));
  EXPECT_THAT(verdictOf(4, 4, 4, 3, 3), StartsWith("balanced"));
  EXPECT_THAT(verdictOf(12, 4, 4, 4, 1),
              StartsWith("inconclusive; it takes 3.0x as long in the program"));
  EXPECT_THAT(verdictOf(2, 6, 2, 1, 6),
              StartsWith("inconclusive; its replay takes 3.0x"));
  EXPECT_THAT(verdictOf(4, 4, 4, 8, 1), StartsWith("inconclusive; a variant"));
  EXPECT_THAT(verdictOf(4, 4, 12, 4, 1), StartsWith("inconclusive; a variant"));
}

} // namespace
