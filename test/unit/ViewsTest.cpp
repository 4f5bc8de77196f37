//===- ViewsTest.cpp - The output formats ---------------------------------===//
//
// What each view makes of a Report whose figures are known.
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "test/unit/Scenario.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::report;
using namespace loopreport::test;
using testing::ContainsRegex;
using testing::HasSubstr;

namespace {

std::string print(decltype(views::printText) Print, const Report &R,
                  const Query &Query = {}) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Print(Out, R, llvm::cantFail(select(R, Query)));
  return Text;
}

} // namespace

TEST(Text, ShowsTheRunTheTableAndEachLoop) {
  Scenario S;
  Place F = S.function("dot");
  Place Hot = S.loop(F, 10, 1000, 960'000'000);
  S.loopAt(Hot).Remarks = {{"Other", "loop not vectorized: why", {0, 11, 5}}};
  Place Warm =
      S.version(S.loop(F, 20, 10, 0), facts::VersionKind::Vector, 36'000'000);
  S.sample({S.in(Hot)}, 960);
  S.sample({S.in(Warm)}, 36);
  S.sample({S.outsideLoops(F)}, 4);
  Report R = S.build();
  R.Loops[0].Source.Lines = {{10, "\tfor (;;)"}, {11, "\t  x += y;"}};
  Query Query;
  Query.Concise = true;

  EXPECT_EQ(print(views::printText, R, Query),
            R"(./app: 1 s wall, 1 s CPU, 1 thread
99.6% in loops (99.6% innermost), 0.4% outside, 0.0% unsampled; 1,000 samples at 1,000 Hz

#  Loop      Function   Self    Time    +/-  Iters  /entry  GFLOP/s  Vector
1  app.c:10  dot       96.0%  960 ms          960M    960k        2  no
2  app.c:20  dot        3.6%   36 ms  12 ms    36M   3.60M       ~2  8 wide

1. app.c:10 in dot: 96.0% of the CPU time
        10 | for (;;)
   >    11 |   x += y;
   Time      960 ms
   Counts    1,000 entries, 960,000,000 iterations (960k per entry)
   Work      2 FLOPs, 8 bytes per iteration; 2 GFLOP/s, 8 GB/s
   Code      not vectorized
   Compiler  line 11: loop not vectorized: why
   Why       this run cannot show whether it waits for memory, branches or other threads;
             `loopreport run --explain -- COMMAND` can

More: --loop FILE:LINE, --tree, --callers, --functions, --help.
)");
}

TEST(Text, PointsToTuneForALeadThatItCanRewrite) {
  Scenario S;
  S.loop(S.function("f"), 10);
  report::Report Report = S.build();
  report::Fix &Offered =
      Report.Loops.at(0).Findings.emplace_back().Fixes.emplace_back();
  Report.Leads = {{0, 0}};
  Offered.Manual = {"pad"};
  EXPECT_THAT(print(views::printText, Report), testing::Not(HasSubstr("tune")));
  Offered.Manual = {"interchange"};
  EXPECT_THAT(print(views::printText, Report),
              HasSubstr("To have A rewritten, proved and measured"));
}

TEST(Text, GivesALeadingFindingOnceAndTheRestInOneLine) {
  Scenario S;
  S.loop(S.function("f"), 10);
  report::Report Report = S.build();
  Report.Loops.at(0).Findings = {
      {"calls", "FR", "it calls g", {{"inline g"}}, "", {}, 3.8, 1.6, {}, 1.0},
      {"low-fma",
       "C",
       "nothing is fused",
       {{"add -mfma"}},
       "",
       {},
       1.25,
       {},
       {},
       {}},
      {"masked", "I", "2 masks", {{}}, "", {}, {}, {}, {}, {}},
      {"stack-loads", "D", "3 reloads", {{}}, "", {}, {}, {}, {}, {}}};
  Report.Leads = {{0, 0}};
  EXPECT_THAT(
      print(views::printText, Report),
      AllOf(HasSubstr("A. app.c:10, calls: estimated 3.8x on this loop, 1.6x "
                      "overall\n   it calls g\n   Fix: inline g\n"),
            HasSubstr("   Findings  calls: see A above\n"
                      "             low-fma: estimated 1.2x on this loop\n"
                      "               nothing is fused\n"
                      "               Fix: add -mfma\n"
                      "   Also      masked, stack-loads\n")));
}

TEST(Text, TellsAScalarCopyFromBypassedVectorCode) {
  Scenario S;
  Place Scalar = S.loop(S.function("sum<float>"), 10, 1, 400);
  S.loopAt(Scalar).Remarks = {{"CantReorderFPOps", "cannot reorder", {}}};
  S.version(Scalar, facts::VersionKind::Scalar, 400);
  S.version(Scalar, facts::VersionKind::Vector, 200);
  std::string Text = print(views::printText, S.build());
  EXPECT_THAT(Text, HasSubstr("not vectorized, though another copy of it is"));
  EXPECT_THAT(Text, HasSubstr("80.0% of iterations scalar, 20.0% vector\n"));
  S.version(Scalar, facts::VersionKind::Remainder, 9000);
  EXPECT_THAT(print(views::printText, S.build()), HasSubstr("bypassed"));
}

TEST(Text, GivesFullNamesToFunctionsThatShareAShortOne) {
  Scenario S;
  for (const char *Name : {"_Z1fi", "_Z1fd", "_Z1gi"})
    S.sample({S.symbol(0, Name)}, 100);
  std::string Text = print(views::printText, S.build());
  EXPECT_THAT(Text, HasSubstr("f(double)"));
  EXPECT_THAT(Text, testing::Not(HasSubstr("g(int)")));
}

TEST(Text, GivesFunctionsTheirThreadColumnsInAParallelRun) {
  Scenario S;
  profile::Frame Outer = S.symbol(0, "outer");
  S.sample({S.symbol(0, ""), Outer}, 400);
  S.sample({Outer}, 200);
  S.sample({Outer}, 400, 1);
  Query Query;
  Query.Shown = View::Functions;
  EXPECT_THAT(print(views::printText, S.build(), Query),
              HasSubstr(" Self  Max/thr    Incl  Max incl  Thr     Dev  Dev %  "
                        "Function  Source\n"
                        "60.0%   400 ms  600 ms    600 ms    2  100 ms  33.3%  "
                        "outer     app\n"
                        "40.0%   400 ms  240 ms    400 ms    1  200 ms  33.3%  "
                        "+0x2000   app\n"));
}

TEST(Text, GivesNoSharesWithoutSamples) {
  Scenario S;
  S.loop(S.function("f"), 10);
  S.process().CpuNs = Millisecond;
  for (View Shown : {View::Loops, View::Tree}) {
    Query Query;
    Query.Shown = Shown;
    std::string Text = print(views::printText, S.build(), Query);
    EXPECT_THAT(Text, HasSubstr("1 loop, not timed"));
    EXPECT_THAT(Text, testing::Not(HasSubstr("%")));
  }
}

TEST(Text, CallsNoInnermostLoopOuter) {
  Scenario S;
  Place Caller = S.loop(S.function("f"), 10);
  Place Called = S.loop(S.function("g"), 20);
  S.sample({S.in(Called), S.in(Caller)}, 500);
  std::string Text = print(views::printText, S.build());
  EXPECT_THAT(Text, HasSubstr("  calls\n"));
  EXPECT_THAT(Text, testing::Not(HasSubstr("outer")));
}

TEST(Text, CutsACommandBetweenItsArguments) {
  Scenario S;
  S.process().Command.resize(1000, "1234567");
  EXPECT_THAT(print(views::printText, S.build()), HasSubstr(" 1234567 ...: "));
}

TEST(Text, SaysWhyATableIsEmpty) {
  Scenario S;
  S.loop(S.function("unused"), 10, 0, 0);
  Query Query;
  Query.Concise = true;
  EXPECT_THAT(print(views::printText, S.build(), Query),
              HasSubstr("--top N lists them"));
  Query.Function = "other";
  EXPECT_THAT(print(views::printText, S.build(), Query),
              HasSubstr("No loop passes the filters"));
}

TEST(Text, FitsThePageAndIsPlainWhateverTheNames) {
  std::string Name = "\x1b[31m\xff\n" + std::string(300, 'x') + "\u884c";
  Scenario S;
  S.process().Command = {Name, Name};
  S.process().CpuName = Name;
  Place At =
      S.loop(S.function(Name, "/" + Name, S.module(Name)), 1, 1, INT64_MAX / 8);
  S.loopAt(At).Remarks = {{"Other", Name, {0, 2, 1}}};
  S.loopAt(At).InlinedAt = {{0, 2, 1}};
  for (uint32_t Line = 2; Line < 20; ++Line)
    At = S.innerLoop(At, Line);
  S.sample({S.symbol(0, Name), S.in(At)}, 50);
  S.sample({S.in(At)}, 5000, 1);
  Report R = S.build();
  R.Loops[0].Source.Lines = {{19, Name}};

  std::vector<Query> Queries(5);
  Queries[1].Shown = View::Tree;
  Queries[2].Shown = View::Functions;
  Queries[3].Loop = "L1";
  Queries[4].Shown = View::Callers;
  EXPECT_THAT(print(views::printText, R, Queries[1]),
              ContainsRegex("\\[18\\] \\.\\.\\.x+\u884c:19 "));
  for (const Query &Query : Queries) {
    std::string Text = print(views::printText, R, Query);
    EXPECT_THAT(Text, HasSubstr(R"(\x1b[31m\xff\x0a)"));
    for (llvm::StringRef Line : llvm::split(Text, '\n')) {
      EXPECT_EQ(printable(Line), Line.str());
      EXPECT_LE(columns(Line), 100U) << Line.str();
    }
  }
}

TEST(Text, NamesALoopWithoutDebugInformationByItsOrdinal) {
  Scenario S;
  S.loopAt(S.loop(S.function("solve"), 10)).Where = {};
  Query Query;
  Query.Loop = "solve#1";
  EXPECT_THAT(print(views::printText, S.build()), HasSubstr("solve#1"));
  EXPECT_THAT(print(views::printText, S.build(), Query),
              HasSubstr("loop 1 of solve"));
}

TEST(Json, GivesNullForTheUnknownAndEveryDigitOfACount) {
  Scenario S;
  S.loop(S.function("f"), 10, 1, (uint64_t{1} << 59) + 1);
  S.process().Frequency = 0;
  llvm::json::Value Parsed =
      llvm::cantFail(llvm::json::parse(print(views::printJson, S.build())));
  llvm::json::Object &Row =
      *Parsed.getAsObject()->getArray("loops")->front().getAsObject();
  EXPECT_EQ(Row.getInteger("iterations"), (int64_t{1} << 59) + 1);
  for (const char *Name :
       {"parent", "self_s", "samples", "calls_s", "gflops", "paths", "strides"})
    EXPECT_TRUE(Row.getNull(Name)) << Name;
}

TEST(Csv, QuotesCellsAndDisarmsFormulas) {
  Scenario S;
  S.loop(S.function("=cmd(\"a\",\n1)"), 10);
  EXPECT_THAT(print(views::printCsv, S.build()),
              HasSubstr(R"x(,"'=cmd(""a"",\x0a1)",)x"));
}
