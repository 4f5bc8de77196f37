//===- DiagnoseTest.cpp - Thresholds, gains and ranks of findings ---------===//

#include "tools/diagnose/RuleContext.h"
#include "tools/pipeline/Merge.h"
#include "tools/tune/Plan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <gmock/gmock.h>

namespace {

using namespace loopreport;
using machine::Change;
using machine::InstructionClass;
using testing::AllOf;
using testing::Contains;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Optional;

/// One scalar loop with nothing wrong, in a run of 10 s on one thread.
class Diagnose : public testing::Test {
protected:
  Diagnose() {
    Whole.Ran.Threads = Whole.Ran.Processes = 1;
    Whole.Ran.VectorBits = 256;
    Whole.Ran.HasFma = true;
    Loop.Where = {"/missing/a.c", "a.c", 10, 3};
    Loop.Compiler = "clang version 19.1.7";
    Loop.Code.emplace().Machine = Figures;
    Figures->Model.emplace().Speedups.fill(1);
  }

  void time(double Self, double Calls = 0, uint64_t Samples = 1000) {
    report::Time &Spent = Loop.Timing.emplace();
    Spent.Self = Spent.Total = Spent.MaxThread = Spent.Wall = Self;
    Spent.CoveragePct = 10 * Self;
    Spent.Samples = Samples;
    Loop.Calls = Calls;
  }
  void has(InstructionClass Class, uint32_t Count) {
    Figures->Mix[Class].Count = Count;
  }
  void gains(Change Change, double Speedup) {
    Figures->Model->Speedups[static_cast<size_t>(Change)] = Speedup;
  }
  void says(const char *Name, const char *Message = "") {
    Loop.Remarks.push_back({Name, Message, Loop.Where});
  }
  void hasReduction() {
    says("CantReorderFPOps");
    gains(Change::FullyVectorized, 4);
  }

  /// Makes the loop the one at the start of the second line of \p Code.
  void standsIn(llvm::StringRef Code, llvm::StringRef Suffix = "c") {
    int Descriptor = -1;
    llvm::SmallString<128> Path;
    ASSERT_FALSE(
        llvm::sys::fs::createTemporaryFile("loop", Suffix, Descriptor, Path));
    Remover.setFile(Path);
    llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Code;
    Loop.Where = {Path.c_str(), "a.c", 2, 1};
    Whole.Files[Loop.Where.File].BuiltNs = INT64_MAX;
  }
  /// Each change that `tune` would try, with what it assumes.
  std::vector<std::string> trials() {
    time(5);
    Loop.Versions.resize(1);
    Whole.Loops = {Loop};
    diagnose();
    std::vector<std::string> Trials;
    tune::Request Request;
    Request.MostLoops = 1;
    report::Sources Text(Whole);
    diagnose::ReportContext Context(Whole, Text, With);
    tune::Subject Subject = {{"app"}, "", true};
    Subject.FindPragmaPlaces = [](llvm::ArrayRef<report::Location> Loops) {
      return std::vector(Loops.size(), tune::PragmaPlace{tune::Replacement()});
    };
    for (const tune::Change &Trial :
         tune::makePlan(&Context, Subject, Request).Changes)
      Trials.push_back((Trial.Loop ? Trial.pragma() : "") +
                       llvm::join(Trial.Flags, " ") + ": " +
                       llvm::join(Trial.Assumes, "; "));
    return Trials;
  }

  void diagnose() {
    report::Sources Text(Whole);
    pipeline::merge(Whole, diagnose::run({Whole, Text, With}));
  }
  std::vector<std::string> ids() {
    Whole.Loops = {Loop};
    diagnose();
    std::vector<std::string> Ids;
    for (const report::Finding &Finding : Whole.Loops[0].Findings)
      Ids.push_back(Finding.Id);
    return Ids;
  }
  report::Finding first() {
    ids();
    return Whole.Loops[0].Findings.at(0);
  }

  report::Report Whole;
  report::Loop Loop;
  diagnose::Settings With;
  llvm::FileRemover Remover;
  std::shared_ptr<machine::Figures> Figures =
      std::make_shared<machine::Figures>();
};

TEST_F(Diagnose, TimeSavedIsModelledAndWithinTheLoopsOwn) {
  hasReduction();
  EXPECT_THAT(first().Speedup, Optional(4));
  EXPECT_FALSE(first().Saved);

  // Three quarters of the 4 s that are not calls.
  time(5, 1);
  EXPECT_THAT(first().Saved, Optional(DoubleEq(3)));
  EXPECT_THAT(first().Speedup, Optional(DoubleEq(5.0 / 2)));
  EXPECT_THAT(first().ProgramSpeedup, Optional(DoubleEq(10.0 / 7)));
  Loop.ModelledSeconds = 2;
  EXPECT_THAT(first().Saved, Optional(DoubleEq(1.5)));
  Loop.ModelledSeconds = 40;
  EXPECT_THAT(first().Saved, Optional(DoubleEq(3)));
}

TEST_F(Diagnose, StalledNeedsSamplesAndTwiceTheModelAndThenLeads) {
  hasReduction();
  Loop.MeasuredCycles = 9;
  Loop.ModelledSeconds = 2;
  time(4);
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order"));
  time(4.1);
  EXPECT_THAT(ids(), ElementsAre("stalled", "fp-reduction-order"));
  time(4.1, 0, 99);
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order"));
}

TEST_F(Diagnose, KnownGainsComeFirstAndTheLargestOfThem) {
  Loop.Code->Paths = 9;
  has(InstructionClass::FpConversion, 2);
  gains(Change::NoFpConversions, 1.5);
  has(InstructionClass::ExpensiveFp, 2);
  gains(Change::HoistedReciprocals, 3);
  has(InstructionClass::StackLoad, 2);
  gains(Change::NoStackTraffic, 1.2);
  // No divisor is known to repeat, so removing the divides has no gain.
  EXPECT_THAT(ids(), ElementsAre("fp-conversion", "stack-loads", "many-paths",
                                 "expensive-fp"));
  With.MostPaths = 9;
  EXPECT_THAT(ids(), Contains("few-paths"));
}

TEST_F(Diagnose, LeadsAreTheBestOfFiveLoopsAndNoneNegligible) {
  hasReduction();
  has(InstructionClass::FpConversion, 2);
  gains(Change::NoFpConversions, 3);
  auto Leads = [&](std::initializer_list<double> Seconds) {
    Whole.Loops.clear();
    for (double Duration : Seconds) {
      time(Duration);
      Whole.Loops.push_back(Loop);
    }
    diagnose();
    llvm::SmallVector<uint32_t> Loops;
    for (report::Lead Lead : Whole.Leads)
      Loops.push_back(Lead.Subject);
    return Loops;
  };
  EXPECT_THAT(Leads({1, 3, 0.5, 0.9, 0.8, 0.7}), ElementsAre(1, 0, 3, 4, 5));
  EXPECT_THAT(Leads({9, 0.1}), ElementsAre(0));
}

TEST_F(Diagnose, AVectorizedLoopLosesOnlyR) {
  hasReduction();
  Loop.Code->Strides.emplace().Indirect = 1;
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order", "indirect-access"));
  Loop.Code->Vectorized = true;
  EXPECT_THAT(ids(), ElementsAre("indirect-access"));
  EXPECT_EQ(first().Categories, "D");
}

TEST_F(Diagnose, IdleAndWaitingLoopsGetNothingAndOuterOnesLittle) {
  has(InstructionClass::ExpensiveFp, 1);
  EXPECT_THAT(ids(), ElementsAre("expensive-fp"));
  Loop.Work.Iterations = 0;
  EXPECT_THAT(ids(), IsEmpty());

  Loop.Work.Iterations = 100;
  Loop.Innermost = false;
  time(0.1);
  Loop.Timing->Total = 5;
  EXPECT_THAT(ids(), ElementsAre("expensive-fp"));
  time(2);
  Loop.Timing->Total = 5;
  EXPECT_THAT(ids(), ElementsAre("non-innermost", "expensive-fp"));

  Loop.Innermost = true;
  Figures->Mix.clear();
  Figures->Calls = {{"MPI_Barrier", {}, true}, {"__kmpc_barrier", {}, true}};
  EXPECT_THAT(ids(), IsEmpty());
}

TEST_F(Diagnose, Thresholds) {
  has(InstructionClass::Load, 10);
  has(InstructionClass::StackLoad, 2);
  has(InstructionClass::VectorLoad, 10);
  has(InstructionClass::UnalignedLoad, 1);
  has(InstructionClass::FpAdd, 4);
  has(InstructionClass::FpMultiply, 5);
  has(InstructionClass::Fma, 1);
  has(InstructionClass::Fusable, 1);
  has(InstructionClass::ScalarInteger, 3);
  gains(Change::NoScalarInteger, 1.19);
  Loop.Code->Vectorized = true;
  Loop.IterationsPerEntry = 8;
  EXPECT_THAT(ids(), IsEmpty());

  has(InstructionClass::StackLoad, 3);
  has(InstructionClass::UnalignedLoad, 2);
  has(InstructionClass::FpAdd, 5);
  gains(Change::NoScalarInteger, 1.2);
  Loop.IterationsPerEntry = 7.9;
  EXPECT_THAT(ids(), ElementsAre("scalar-integer", "low-trip-count", "low-fma",
                                 "stack-loads", "unaligned-loads"));
  EXPECT_FALSE(Whole.Loops[0].Findings.back().Speedup);
}

TEST_F(Diagnose, SubnormalsMustCostTime) {
  time(4);
  has(InstructionClass::FpMultiply, 1);
  Figures->Model->Cycles = Figures->Model->ThroughputCycles = 2;
  Loop.Code->Vectorized = true;
  Loop.Subnormal = 2;
  // A longer latency does not slow multiplies that wait for nothing.
  Whole.Ran.SubnormalCost = {1.4, 1, 1.5, 1.5};
  EXPECT_THAT(ids(), IsEmpty());

  // An assist of 0.5 x 36 cycles makes a trip of 2 take 20, for half the time.
  Whole.Ran.SubnormalCost = {6, 37, 1.5, 1.5};
  EXPECT_EQ(first().Id, "subnormals");
  EXPECT_THAT(first().Saved, Optional(DoubleEq(2 * 0.9)));

  Loop.ModelledSeconds = 3.8;
  EXPECT_THAT(ids(), IsEmpty());
}

TEST_F(Diagnose, PagesThatAreTouchedOnceCannotBeKept) {
  time(1);
  Loop.Code->Vectorized = true;
  Loop.Hotspots = {{.Seconds = 1, .TrapSeconds = 0.8, .PageFaults = 250'000}};
  Whole.Ran.PeakResidentBytes = 250'000 * 4096.0;
  EXPECT_THAT(first().advice(), HasSubstr("MADV_HUGEPAGE"));
  EXPECT_THAT(first().Saved, Optional(DoubleEq(0.4)));

  Whole.Ran.PeakResidentBytes /= 2;
  EXPECT_THAT(first().advice(), HasSubstr("allocate the buffer once"));
  EXPECT_THAT(first().Saved, Optional(DoubleEq(0.8)));

  Loop.Hotspots[0].PageFaults = 10;
  EXPECT_THAT(ids(), IsEmpty());
}

TEST_F(Diagnose, ADivideIsNotBlamedForAStall) {
  time(4);
  Figures->Divisions = {{.At = {}, .Bits = 64, .NextAddress = 3}};
  gains(Change::NoIntegerDivide, 4);
  Loop.Hotspots = {{.Address = 7, .Seconds = 4}};
  Loop.ModelledSeconds = 1;
  EXPECT_THAT(ids(), Not(Contains("integer-divide")));
  Loop.ModelledSeconds = 3.5;
  EXPECT_THAT(ids(), Contains("integer-divide"));
}

TEST_F(Diagnose, ImbalanceCountsIdleThreads) {
  Whole.Ran.Threads = 4;
  Whole.Ran.Team = true;
  time(8);
  Loop.Timing->Threads = 3;
  Loop.Timing->MaxThread = 3;
  EXPECT_THAT(ids(), IsEmpty());
  Loop.Timing->MaxThread = 4;
  EXPECT_THAT(ids(), ElementsAre("imbalanced"));
  EXPECT_THAT(first().Saved, Optional(DoubleEq(4 - 8.0 / 4)));
}

TEST_F(Diagnose, AThreadWithAJobOfItsOwnIsNoPartOfTheTeam) {
  Whole.Ran.Threads = 4;
  Whole.Ran.Team = true;
  auto Add = [&](std::vector<report::Portion> ByThread) {
    time(ByThread.size() * ByThread[0].second);
    Loop.Timing->Threads = ByThread.size();
    Loop.Timing->MaxThread = ByThread[0].second;
    Loop.Timing->ByThread = ByThread;
    Whole.Loops.push_back(Loop);
  };
  Add({{0, 4}, {1, 4}});
  Add({{2, 1}});
  Add({{3, 1}});
  diagnose();
  EXPECT_THAT(Whole.Loops[0].Findings, IsEmpty());
}

TEST_F(Diagnose, TuneAssumesSafetyOnlyWhereTheSourceAllowsIt) {
  says("CantIdentifyArrayBounds");
  standsIn("void f() {\nfor (i = 0; i < n; ++i) a[i] = b[k[i]];\n}");
  EXPECT_THAT(trials(), Contains(HasSubstr("assume_safety")));
  standsIn("void f() {\nfor (i = 0; i < n; ++i) a[k[i]] += b[i];\n}");
  EXPECT_THAT(trials(), Not(Contains(HasSubstr("assume_safety"))));
}

TEST_F(Diagnose, TuneTriesFastMathWithItsRisksAndNotOverATestForNaN) {
  Loop.Compiler = "GNU C17 12.2.0";
  Figures->Calls = {{"log", {}, true}};
  standsIn("void f() {\nfor (i = 0; i < n; ++i) a[i] = log(b[i]);\n}");
  EXPECT_THAT(trials(),
              Contains(AllOf(HasSubstr("-ffast-math"), HasSubstr("NaN"),
                             HasSubstr("subnormal"), HasSubstr("errno"))));
  standsIn("int f() {\nfor (i = 0; i < n; ++i) a[i] = log(b[i]);\nreturn "
           "isnan(*a); }");
  EXPECT_THAT(trials(), Not(Contains(HasSubstr("-ffast-math"))));
}

TEST_F(Diagnose, TuneTriesArmsOwnFlags) {
  Whole.Ran.Kind = llvm::Triple::aarch64;
  EXPECT_THAT(trials(), AllOf(Contains(HasSubstr("-mcpu=native")),
                              Not(Contains(HasSubstr("-march")))));
}

TEST_F(Diagnose, AFixSaysHowSafeItIs) {
  using report::FixKind;
  using report::Safety;
  auto KindAndSafety = [&] {
    report::Fix Offered = first().Fixes.at(0);
    return std::pair(Offered.kind(), Offered.Keeps.value());
  };
  Loop.OptLevel = "O1";
  says("VectorizerOff");
  EXPECT_EQ(KindAndSafety(), std::pair(FixKind::Flags, Safety::Proved));
  EXPECT_EQ(first().Fixes[0].Flags, "-O3");

  Loop.OptLevel = "O3";
  Loop.Remarks.clear();
  standsIn(
      "void f() { float s = 0;\nfor (int i = 0; i < n; ++i) s += a[i];\n}");
  Figures->Instructions = 4;
  hasReduction();
  EXPECT_EQ(KindAndSafety(), std::pair(FixKind::Pragma, Safety::Rounding));
  EXPECT_EQ(first().Fixes[0].Pragma, "#pragma omp simd reduction(+:s)");
  EXPECT_EQ(first().Fixes[0].PragmaLine, 2U);

  Loop.Remarks.clear();
  standsIn("void f() {\nfor (i = 0; i < n; ++i) a[i] = b[k[i]];\n}");
  says("CantIdentifyArrayBounds");
  EXPECT_EQ(first().Fixes.at(0).Keeps, Safety::Assumed);
  EXPECT_THAT(first().Fixes[0].Assumes, ElementsAre(HasSubstr("overlap")));
}

TEST_F(Diagnose, OnlyAProvedDependenceIsCalledOne) {
  says("UnsafeDep", "unsafe.\nBackward loop carried data dependence.");
  EXPECT_THAT(ids(), ElementsAre("loop-carried-dependence"));
  Loop.Remarks[0].Message = "unsafe.\nUnknown data dependence.";
  EXPECT_THAT(ids(), ElementsAre("may-alias"));
}

TEST_F(Diagnose, ShortSumsInVectorsOverlapEachOther) {
  machine::Estimate &Model = *Figures->Model;
  Model.Chain = {.At = {}, .Floating = true, .Packed = true, .Reduction = '+'};
  Model.Cycles = Model.ChainCycles = 4;
  Model.ThroughputCycles = 2;
  Loop.Code->ModelledCycles = 4;
  Figures->MainInstructions = 14;
  gains(Change::NoChain, 2);
  // The core holds 224 / 14 = 16 iterations.
  Loop.IterationsPerEntry = 64;
  EXPECT_THAT(first().Speedup, Optional(DoubleEq(2.0 * 64 / (64 + 16))));
  Loop.IterationsPerEntry = 16;
  EXPECT_THAT(ids(), IsEmpty());
}

TEST_F(Diagnose, NoGainIsClaimedBehindAHardObstacle) {
  Loop.Described = false;
  gains(Change::FullyVectorized, 4);
  Figures->Recurrences = {{.At = {}, .Floating = true, .Reduction = '+'}};
  EXPECT_THAT(first().Speedup, Optional(4));
  Figures->DataExits.emplace_back();
  EXPECT_THAT(ids(), ElementsAre("fp-reduction-order", "early-exit"));
  EXPECT_FALSE(first().Speedup);
}

TEST_F(Diagnose, AdviceFitsTheCompilerAndTheLanguage) {
  Figures->Calls = {{"expf", {}, true}};
  EXPECT_THAT(first().advice(), HasSubstr("-fveclib=libmvec"));
  Loop.Compiler = "GNU C17 12.2.0";
  EXPECT_THAT(first().advice(), AllOf(HasSubstr("float expf(float);"),
                                      Not(HasSubstr("-fveclib"))));

  Figures->Calls.clear();
  says("UnsafeDep");
  standsIn("void f() {\nfor (i = 0; i < n; ++i) a[i] = b[k[i]];\n}");
  Loop.Compiler = "Intel(R) oneAPI DPC++/C++ Compiler 2024.0";
  EXPECT_THAT(first().advice(), HasSubstr("`#pragma ivdep`"));
  Loop.Compiler = "";
  standsIn("subroutine f\ndo i = 1, n\na(i) = b(k(i))\nend do\nend", "F90");
  EXPECT_THAT(first().advice(), HasSubstr("`!$omp simd`"));
}

TEST_F(Diagnose, CodeBuiltForThisCpuIsNotToldToBe) {
  Loop.Code->Vectorized = true;
  Figures->WidestBits = 256;
  Whole.Ran.VectorBits = 512;
  Whole.Ran.ModelCpu = "skylake-avx512";
  Loop.TargetCPU = "haswell";
  EXPECT_THAT(first().advice(), HasSubstr("-march=native"));
  Loop.TargetCPU = "skylake-avx512";
  EXPECT_THAT(first().advice(), AllOf(HasSubstr("`-mprefer-vector-width=512`"),
                                      Not(HasSubstr("-march"))));
}

TEST_F(Diagnose, ALoopOfASystemHeaderIsShownAtTheUsersLine) {
  Loop.UserSite = Loop.Where;
  Loop.Where = {"/usr/include/c++/12/numeric", "numeric", 140, 7};
  says("UnsafeDep");
  EXPECT_EQ(first().Where.label(), "a.c:10");
  EXPECT_THAT(first().advice(),
              AllOf(HasSubstr("write your own in its place at a.c:10"),
                    Not(HasSubstr("140"))));
}

} // namespace
