//===- CountsTest.cpp - Merging copies, and their counts ------------------===//
//
// A count is the sum over every copy, thread and process, or it is unknown.
//
//===----------------------------------------------------------------------===//

#include "test/unit/Scenario.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::report;
using namespace loopreport::test;
using enum facts::VersionKind;
using std::nullopt;
using testing::HasSubstr;

TEST(Counts, SumOverCopiesInAllModules) {
  Scenario S;
  S.loop(S.function("f", "/src/sum.h"), 10, 2, 30);
  S.loop(S.function("g", "/src/./sum.h", S.module("/lib/libx.so")), 10, 3, 70);
  Report R = S.build();
  ASSERT_EQ(R.Loops.size(), 1U);
  EXPECT_EQ(R.Loops[0].Entries, 5U);
  EXPECT_EQ(R.Loops[0].Work.Iterations, 100U);
  EXPECT_EQ(R.Loops[0].Work.Flops, 200U);
  EXPECT_EQ(R.Loops[0].Work.Bytes, 800U);
  EXPECT_EQ(R.Loops[0].IterationsPerEntry, 20.0);
  EXPECT_EQ(R.Loops[0].Module, "libx.so");
}

TEST(Counts, SumOverThreadsAndProcesses) {
  Scenario S;
  S.loop(S.function("f"), 10, 1, 7);
  profile::Thread First = S.process().Threads[0];
  S.process().Threads.push_back(First);
  S.process(1).Threads = {First};
  EXPECT_EQ(S.build().Loops[0].Work.Iterations, 21U);
}

TEST(Counts, OneUncountedCopyMakesTheSumUnknown) {
  Scenario S;
  S.loop(S.function("f"), 10, 2, 30);
  facts::Loop &Other = S.loopAt(S.loop(S.function("g"), 10));
  Other.Entries = Other.Iterations = nullopt;
  Other.WhyUncounted = "it was split";
  Loop Merged = S.build().Loops.at(0);
  EXPECT_EQ(Merged.Entries, nullopt);
  EXPECT_EQ(Merged.Work.Iterations, nullopt);
  EXPECT_EQ(Merged.WhyUncounted, "it was split");
}

TEST(Counts, HoldOnlyInARunThatReachesNoInexactPlace) {
  Scenario S;
  Place At = S.loop(S.function("f"), 10, 2, 30);
  S.loopAt(At).WhyUncounted = "it took a path that cannot be followed";
  S.loopAt(At).InexactRuns = S.counter(At, 0);
  Loop Sure = S.build().Loops.at(0);
  EXPECT_EQ(Sure.Work.Iterations, 30U);
  EXPECT_EQ(Sure.WhyUncounted, "");
  for (int64_t Sign : {1, -1}) {
    S.loopAt(At).InexactRuns = S.counter(At, 1, Sign);
    Loop Inexact = S.build().Loops.at(0);
    EXPECT_EQ(Inexact.Entries, nullopt);
    EXPECT_EQ(Inexact.Work.Iterations, nullopt);
    EXPECT_EQ(Inexact.Versions.at(0).Work.Iterations, nullopt);
    EXPECT_EQ(Inexact.Work.Flops, 60U);
    EXPECT_EQ(Inexact.WhyUncounted, S.loopAt(At).WhyUncounted);
  }
}

TEST(Counts, FormulasWrapAndNegativeResultsReadAsZero) {
  Scenario S;
  Place At = S.loop(S.function("f"), 10);
  facts::Formula Wraps = S.counter(At, UINT64_MAX);
  Wraps.merge(S.counter(At, 2, 3));
  facts::Formula Negative = S.counter(At, 4);
  Negative.merge(S.counter(At, 5, -1));
  S.loopAt(At).Iterations = Wraps;
  S.loopAt(At).Entries = Negative;
  Loop Result = S.build().Loops.at(0);
  EXPECT_EQ(Result.Work.Iterations, 5U);
  EXPECT_EQ(Result.Entries, 0U);
}

TEST(Counts, LostCountersGiveNoCounts) {
  Scenario S;
  S.loop(S.function("f"), 10, 2, 30);
  S.process(1).CountsLost = true;
  Loop Result = S.build().Loops.at(0);
  EXPECT_EQ(Result.Work.Iterations, nullopt);
  EXPECT_EQ(Result.Work.Flops, nullopt);
  EXPECT_THAT(Result.WhyUncounted, HasSubstr("no storage"));
}

TEST(Counts, AShortCounterBlockGivesNoCounts) {
  Scenario S;
  S.loop(S.function("f"), 10, 2, 30);
  S.process().Threads[0].Counters[0].Values.resize(1);
  EXPECT_EQ(S.build().Loops.at(0).Entries, nullopt);
}

TEST(Counts, AModuleThatNeverAttachedNeverRan) {
  Scenario S;
  S.loop(S.function("f"), 10, 2, 30);
  S.process().Threads[0].Counters.clear();
  EXPECT_TRUE(S.build().Loops.at(0).neverRan());
}

TEST(Counts, AVanishedRecordAddsOnlyWhatNoOtherDescribes) {
  Scenario S;
  Place Vanished = S.function("");
  for (uint32_t Line : {10, 20}) {
    facts::Loop &Gone = S.loopAt(S.loop(Vanished, Line));
    Gone.Entries = Gone.Iterations = nullopt;
    Gone.Versions.clear();
  }
  S.loop(S.function("f"), 10, 2, 30);
  Report R = S.build();
  EXPECT_EQ(loopOn(R, 10).Work.Iterations, 30U);
  EXPECT_EQ(loopOn(R, 20).Fate, Status::Deleted);
  EXPECT_EQ(loopOn(R, 20).Work.Flops, nullopt);
}

TEST(Counts, UnrolledWorkAndLibraryBytesAreUnknown) {
  Scenario S;
  Place F = S.function("f");
  for (auto [Line, Kind] : {std::pair(10, Unrolled),
                            std::pair(20, facts::VersionKind::LibraryCall)}) {
    Place At = S.loop(F, Line, 1, 0);
    S.loopAt(At).Versions.clear();
    S.version(At, Kind, 4);
  }
  Report R = S.build();
  EXPECT_EQ(loopOn(R, 10).Fate, Status::Unrolled);
  EXPECT_EQ(loopOn(R, 10).Work.Iterations, 4U);
  EXPECT_EQ(loopOn(R, 10).Work.Flops, nullopt);
  EXPECT_EQ(loopOn(R, 20).Fate, Status::LibraryCall);
  EXPECT_EQ(loopOn(R, 20).Work.Flops, 0U);
  EXPECT_EQ(loopOn(R, 20).Work.Bytes, nullopt);
}

TEST(Identity, FilesOfOneNameStayApartWhereverTheyAreBuilt) {
  auto Build = [](const std::string &Root) {
    Scenario S;
    S.loop(S.function("f", Root + "/a/util.c"), 10, 1, 2);
    S.loop(S.function("g", Root + "/b/util.c"), 10, 1, 1);
    return S.build().Loops;
  };
  std::vector<Loop> Here = Build("/home/me");
  std::vector<Loop> There = Build("/scratch/job/17");
  ASSERT_EQ(Here.size(), 2U);
  EXPECT_NE(Here[0].Id, Here[1].Id);
  EXPECT_EQ(Here[0].Id, There[0].Id);
  EXPECT_EQ(Here[1].Id, There[1].Id);
  EXPECT_EQ(Here[0].Where.ShortFile, "a/util.c");
}

TEST(Identity, ALoopAroundOnlyUnrolledLoopsIsInnermost) {
  Scenario S;
  Place Outer = S.loop(S.function("f"), 10);
  Place Middle = S.innerLoop(Outer, 11);
  S.versionAt(S.innerLoop(Middle, 12)).Kind = Unrolled;
  Report R = S.build();
  EXPECT_FALSE(loopOn(R, 10).Innermost);
  EXPECT_TRUE(loopOn(R, 11).Innermost);
  EXPECT_EQ(R.Loops[*loopOn(R, 11).Parent].Id, "L10");
}

TEST(Identity, LoopsInlinedIntoEachOtherAreNotEachOthersParents) {
  Scenario S;
  S.innerLoop(S.loop(S.function("f"), 10, 0, 0), 20);
  S.innerLoop(S.loop(S.function("g"), 20, 0, 0), 10);
  Report R = S.build();
  EXPECT_NE(loopOn(R, 10).Parent.has_value(), loopOn(R, 20).Parent.has_value());
  EXPECT_EQ(R.Tree.size(), 2U);
}

TEST(MainVersion, IsTheOneWithMostIterations) {
  for (uint64_t InVector : {8, 800}) {
    Scenario S;
    S.version(S.loop(S.function("f"), 10, 1, 100), Vector, InVector);
    EXPECT_EQ(S.build().Loops.at(0).Code->vectorized(), InVector > 100);
  }
}

TEST(MainVersion, WithoutCountsIsTheSlowestAndThenTheWidest) {
  Scenario S;
  Place First = S.loop(S.function("f"), 10);
  S.versionAt(S.version(First, Vector, 0)).Iterations.reset();
  S.versionAt(First).Iterations.reset();
  EXPECT_EQ(S.build().Loops.at(0).Versions.at(0).Kind, Vector);
  S.sample({S.in(First)}, 1);
  EXPECT_EQ(S.build().Loops.at(0).Versions.at(0).Kind, Scalar);
}

TEST(MainVersion, GivesTheVectorFigures) {
  Scenario S;
  Place At = S.loop(S.function("f"), 10);
  EXPECT_EQ(S.build().Loops.at(0).Code->VectorRatioPct, nullopt);
  auto Machine = std::make_shared<machine::Figures>();
  S.functionAt(At).Code[S.versionAt(At).Tag] = Machine;
  Machine->Packable = 4;
  Machine->Packed = 1;
  Machine->BitsUsed = 3 * 64 + 320;
  Shape Code = *S.build().Loops.at(0).Code;
  EXPECT_EQ(Code.VectorRatioPct, 25.0);
  EXPECT_EQ(Code.VectorLengthUsePct, 25.0);
  Machine->BitsUsed = 4 * 1024;
  EXPECT_EQ(S.build().Loops.at(0).Code->VectorLengthUsePct, 100.0);
}

TEST(MainVersion, HasItsRemarksFirstAndNoneTwice) {
  Scenario S;
  facts::Remark Shared{"Shared", "both", {0, 11, 1}};
  S.loopAt(S.loop(S.function("cold"), 10, 1, 1)).Remarks = {{"Cold", "", {}},
                                                            Shared};
  S.loopAt(S.loop(S.function("hot"), 10, 1, 99)).Remarks = {{"Hot", "", {}},
                                                            Shared};
  auto Named = [](const char *Name) {
    return testing::Field(&Remark::Name, Name);
  };
  EXPECT_THAT(
      S.build().Loops.at(0).Remarks,
      testing::ElementsAre(Named("Hot"), Named("Shared"), Named("Cold")));
}
