//===- ChecksTest.cpp - The checks on a run -------------------------------===//
//
// Each test spoils a healthy run in one way, and only its checks may fail.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Checks.h"
#include "test/unit/Scenario.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

namespace {

void forgetFacts(report::Loop &Loop) {
  Loop.Described = false;
  Loop.Work = {};
  Loop.OptLevel = Loop.TargetCPU = "";
  Loop.TargetVectorBits = 0;
}

class Checks : public testing::Test {
protected:
  void SetUp() override { S.sample({S.in(Hot)}, 1000); }

  std::vector<std::string> failed() const {
    std::vector<std::string> Ids;
    for (const report::Check &Check : S.build().Checks)
      if (!Check.Passed)
        Ids.push_back(Check.Id);
    return Ids;
  }

  /// Empty if the check was left out.
  static std::string message(const report::Report &Report, llvm::StringRef Id) {
    for (const report::Check &Check : Report.Checks)
      if (Check.Id == Id)
        return (Check.Passed ? "passed: " : "failed: ") + Check.Message;
    return "";
  }
  std::string message(llvm::StringRef Id) const {
    return message(S.build(), Id);
  }

  /// Checks the report again after Change, for what a Scenario cannot make.
  report::Report recheck(llvm::function_ref<void(report::Report &)> Change) {
    report::Report Result = S.build();
    Change(Result);
    report::Inventory Loops(S.Binaries);
    report::Counters Counted(S.Profile);
    report::Threads Clock(S.Profile);
    report::Attribution Sampled =
        attribute(S.Profile, S.Binaries, Loops, Counted, Clock);
    Result.Checks = runChecks(
        Result, {S.Profile, Loops, Counted, Clock, Sampled, Result.Ran});
    return Result;
  }

  /// Every thread lives as long as its process.
  void keepAlive() {
    for (profile::Process &Process : S.Profile.Processes)
      for (profile::Thread &Thread : Process.Threads)
        Thread.AliveNs = Process.WallNs;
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

TEST_F(Checks, AnOlderProfileDecidesNothingOfRanksOrScheduling) {
  for (const char *Id :
       {"ranks", "hardware-counters", "idle-threads", "migration"})
    EXPECT_EQ(message(Id), "");
}

TEST_F(Checks, LoopsFromMachineCodeAlone) {
  report::Report R = recheck([](auto &R) { forgetFacts(R.Loops[0]); });
  EXPECT_THAT(message(R, "plugin"),
              StartsWith("failed: loops in app are known from machine code "
                         "alone; the plugin would add exact counts"));
  for (const char *Id : {"counters", "optimization", "target-cpu"})
    EXPECT_EQ(message(R, Id), "");

  R = recheck([](report::Report &R) {
    forgetFacts(R.Loops[0]);
    R.Loops[0].Where.Line = 0;
    R.Loops[0].OptLevel = "Og";
    R.Loops[0].TargetVectorBits = 128;
  });
  EXPECT_THAT(message(R, "debug-info"), HasSubstr("separate debug file"));
  EXPECT_THAT(message(R, "optimization"), HasSubstr("built with -Og"));
  EXPECT_THAT(message(R, "target-cpu"), HasSubstr("built for 128-bit vectors"));
}

TEST_F(Checks, ALibraryWithoutThePluginMattersOnlyWithTime) {
  Place Theirs = S.loop(S.function("g", "/g.c", S.module("/lib/libg.so")), 20);
  auto Forget = [](report::Report &R) { forgetFacts(R.Loops[1]); };
  S.sample({S.in(Theirs)}, 40);
  EXPECT_EQ(message(recheck(Forget), "plugin"),
            "passed: the plugin described 1 loop");
  S.sample({S.in(Theirs)}, 40);
  report::Report R = recheck(Forget);
  EXPECT_THAT(message(R, "plugin"), StartsWith("failed: loops in libg.so"));
  EXPECT_EQ(message(R, "optimization"),
            "passed: the loops that matter were built with -O2 or above, "
            "where that is recorded");
}

TEST_F(Checks, ABinaryAloneGetsOnlyTheChecksOnItsBuild) {
  S.loop(S.function("g"), 20);
  report::Report R = recheck([&](report::Report &R) {
    S.Profile.Processes.clear();
    R.Ran.Measured = false;
    R.Totals = {};
    forgetFacts(R.Loops[1]);
    R.Loops[1].Where.Line = 0;
  });
  std::vector<std::string> Passed;
  Passed.reserve(R.Checks.size());
  for (const report::Check &Check : R.Checks)
    Passed.push_back(Check.Passed ? Check.Id : "");
  EXPECT_THAT(Passed, ElementsAre("plugin", "debug-info", "optimization"));
}

TEST_F(Checks, MissingRanks) {
  S.process().Job = {0, 8};
  S.process(1).Job = {2, 8};
  S.process(2).Job = {2, 8};
  S.process(3).Job = {1, 2};
  EXPECT_THAT(failed(), ElementsAre("ranks"));
  EXPECT_THAT(message("ranks"),
              HasSubstr("holds 2 of the job's 8 ranks and lacks 1, 3-7;"));
  S.process().Job = {0, 2};
  EXPECT_EQ(message("ranks"), "passed: the profile holds all 2 ranks");
}

TEST_F(Checks, CountersThatWereAskedFor) {
  S.process().EventsAsked = S.process(1).EventsAsked = {"PAPI_TOT_CYC", "X"};
  EXPECT_THAT(failed(), ElementsAre("hardware-counters"));
  EXPECT_THAT(message("hardware-counters"),
              HasSubstr("not available: PAPI_TOT_CYC, X;"));
}

TEST_F(Checks, TimeInLowLevelBlasCountsOnceWithItsCallees) {
  uint32_t Blas = S.module("/lib/libopenblas.so.0");
  profile::Frame Kernel = S.symbol(Blas, "daxpy_k_ZEN");
  S.sample({Kernel, S.symbol(Blas, "cblas_daxpy"), S.in(Hot)}, 80);
  S.sample({Kernel, S.symbol(Blas, "dtrsm_"), S.in(Hot)}, 800);
  EXPECT_THAT(message("blas"), StartsWith("passed: 4.3%"));

  profile::Frame Call = S.outsideLoops(Hot);
  S.Binaries[0].Callees[Call.Address] = "dgemv_";
  S.sample({S.symbol(Blas, ""), Call}, 120);
  EXPECT_THAT(message("blas"), StartsWith("passed: 10.0%"));
  S.sample({S.symbol(Blas, ""), Call}, 250);
  EXPECT_THAT(message("blas"),
              StartsWith("failed: 20.0% of the CPU time is in BLAS level 1 or "
                         "2, most of all in dgemv;"));
}

TEST(Blas, RoutinesAreToldByName) {
  auto Told = [](const char *Function, const char *Module = "app") {
    auto Found = report::blasRoutine(Function, Module);
    return Found ? Found->Name + " " + std::to_string(Found->Level) : "";
  };
  EXPECT_EQ(Told("cblas_zdotc_sub"), "zdotc 1");
  EXPECT_EQ(Told("idamax_@plt"), "idamax 1");
  EXPECT_EQ(Told("dznrm2_64_"), "dznrm2 1");
  EXPECT_EQ(Told("sgemv_t_SKYLAKEX"), "sgemv 2");
  EXPECT_EQ(Told("mkl_blas_avx512_xdgemv"), "dgemv 2");
  EXPECT_EQ(Told("bli_daxpyv_zen_int10"), "daxpy 1");
  EXPECT_EQ(Told("DSYR2", "libmkl_rt.so"), "dsyr2 2");
  EXPECT_EQ(Told("dsyr2k_"), "dsyr2k 3");
  EXPECT_EQ(Told("dgemm_oncopy_ZEN", "libopenblas.so.0"), "dgemm 3");
  EXPECT_EQ(Told("scipy_cblas_ddot64_", "libscipy_openblas64_.so"), "ddot 1");
  for (const char *Own : {"saxpy", "ddot(int, double*)", "sswap_rows", "spmv_",
                          "saxpy_kernel", ""})
    EXPECT_EQ(Told(Own), "");
  EXPECT_EQ(Told("dgetrf_", "liblapack.so.3"), "");
}

TEST_F(Checks, ThreadsThatSleepOrSpin) {
  S.sample({S.in(Hot)}, 1000, 1);
  S.sample({S.in(Hot)}, 1000, 2);
  S.sample({S.in(Hot)}, 300, 3);
  keepAlive();
  EXPECT_THAT(message("idle-threads"), StartsWith("passed: 1 of 4"));
  S.sample({S.in(Hot)}, 100, 4);
  S.sample({S.symbol(S.module("/lib/libomp.so.5"), "wait")}, 900, 4);
  keepAlive();
  EXPECT_THAT(message("idle-threads"),
              StartsWith("failed: 2 of 5 threads were mostly off the CPU or "
                         "waiting, working 20.0% of the time;"));
  S.process().Threads[3].AliveNs = 400 * Millisecond;
  EXPECT_THAT(message("idle-threads"), StartsWith("passed: 1 of 5"));
}

TEST_F(Checks, ASerialProgramThatIsMostlyOffTheCpu) {
  S.process().WallNs = 4000 * Millisecond;
  keepAlive();
  EXPECT_THAT(failed(), ElementsAre("idle-threads"));
  EXPECT_THAT(message("idle-threads"),
              HasSubstr("worked for 25.0% of the time"));
}

TEST_F(Checks, AFirstThreadThatSharesTheWorkIsJudged) {
  S.sample({S.in(Hot)}, 1200, 1);
  S.process().WallNs = 4000 * Millisecond;
  keepAlive();
  EXPECT_THAT(message("idle-threads"), StartsWith("failed: 2 of 2"));
}

TEST_F(Checks, LaunchersJoinersAndMpiHelpersAreMeantToSleep) {
  S.sample({S.outsideLoops(Hot)}, 50, 0, 1);
  S.sample({S.outsideLoops(Hot)}, 50, 0, 2);
  S.sample({S.in(Hot)}, 950, 1, 2);
  S.process().Threads.resize(3);
  keepAlive();
  EXPECT_THAT(message("idle-threads"), StartsWith("failed: 2 of 4"));
  S.process().Job = {0, 2};
  EXPECT_THAT(message("idle-threads"), StartsWith("passed: no thread"));
}

TEST_F(Checks, ThreadsThatKeepMoving) {
  S.process().Threads[0].Moves = 15;
  EXPECT_THAT(message("migration"), StartsWith("passed"));
  S.process().Threads[0].Moves = 60;
  EXPECT_THAT(failed(), ElementsAre("migration"));
  EXPECT_THAT(message("migration"), HasSubstr("taskset"));

  S.sample({S.in(Hot)}, 1000, 1);
  S.process().Threads[1].Moves = 0;
  EXPECT_THAT(message("migration"), HasSubstr("60 times, 30 a second"));
  EXPECT_THAT(message("migration"), HasSubstr("OMP_PROC_BIND"));
  S.sample({S.in(Hot)}, 2000, 1);
  EXPECT_THAT(message("migration"), StartsWith("passed"));
  S.process().Frequency = 10;
  EXPECT_EQ(message("migration"), "");
}
