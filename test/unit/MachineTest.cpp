//===- MachineTest.cpp - CPUs, producers and projections ------------------===//
//
// test/machine/ has what takes real instructions.
//
//===----------------------------------------------------------------------===//

#include "test/unit/Scenario.h"
#include "tools/binary/Producer.h"

#include <gmock/gmock.h>

using namespace loopreport;
using namespace loopreport::test;
using testing::FieldsAre;

namespace {

std::string nameOf(llvm::StringRef Vendor, uint32_t Signature) {
  return machine::identifyCpu(Vendor, Signature).value_or(machine::Cpu()).Name;
}

TEST(Cpus, AreToldByFamilyAndModel) {
  EXPECT_EQ(nameOf("AuthenticAMD", 0x830f10), "znver2");
  EXPECT_EQ(nameOf("AuthenticAMD", 0xa00f11), "znver3");
  EXPECT_EQ(nameOf("AuthenticAMD", 0xa10f11), "znver4");
  EXPECT_EQ(nameOf("AuthenticAMD", 0xb00f21), "znver5");
  EXPECT_EQ(nameOf("GenuineIntel", 0x50657), "skylake-avx512");
  EXPECT_EQ(nameOf("GenuineIntel", 0x806f8), "sapphirerapids");
  EXPECT_EQ(nameOf("GenuineIntel", 0xa00f11), "");
}

TEST(Cpus, AnUnknownOneLeavesNoModelAndSaysWhy) {
  Scenario S;
  S.process().CpuVendor = "NewVendor";
  binary::Settings Settings = binary::settingsFor(S.Profile, {});
  EXPECT_FALSE(Settings.Cpu);
  EXPECT_THAT(Settings.WhyNoCpu, testing::HasSubstr("NewVendor"));
  EXPECT_EQ(Settings.VectorBits, 512U);
}

TEST(Producer, GivesWhatTheSwitchesSay) {
  auto Parse = [](llvm::StringRef Text) {
    binary::Producer Read = binary::parseProducer(Text);
    return std::tuple(Read.Compiler, Read.OptLevel, Read.TargetCPU,
                      Read.TargetVectorBits);
  };
  EXPECT_THAT(Parse("GNU C17 12.2.0 -mavx2 -march=x86-64 -g -O1 -O3"),
              FieldsAre("GNU C17 12.2.0", "O3", "x86-64", 256));
  EXPECT_THAT(Parse("GNU C17 12.2.0 -march=znver4 -mno-avx512f -g"),
              FieldsAre("GNU C17 12.2.0", "O0", "znver4", 256));
  EXPECT_THAT(Parse("clang version 17 /bin/clang -O2 -march=native"),
              FieldsAre("clang version 17", "O2", "", 0));
  EXPECT_THAT(Parse("AMD clang version 17.0.6"),
              FieldsAre("AMD clang version 17.0.6", "", "", 0));
}

void model(Scenario &S, Place At, double Cycles, double Speedup) {
  auto Code = std::make_shared<machine::Figures>();
  Code->Repeats = true;
  Code->Model.emplace().Cycles = Cycles;
  Code->Model->Speedups.fill(Speedup);
  S.functionAt(At).Code[S.versionAt(At).Tag] = Code;
}

TEST(Projections, FollowAmdahlAndLeaveOutCallees) {
  Scenario S;
  Place In = S.function("f");
  Place Hot = S.loop(In, 10);
  Place Warm = S.loop(In, 20);
  model(S, Hot, 1, 4);
  model(S, Warm, 1, 2);
  S.sample({S.in(Hot)}, 400);
  S.sample({S.symbol(S.module("/lib/libm.so.6"), "expf"), S.in(Hot)}, 200);
  S.sample({S.in(Warm)}, 100);
  S.sample({S.outsideLoops(In)}, 300);
  // 300 ms of the 350 that are saved are the first loop's.
  report::Projection Whole = *S.build().Totals.Projections.front();
  EXPECT_NEAR(Whole.Speedup, 1000.0 / 650, 1e-9);
  EXPECT_EQ(Whole.LoopsFor80Pct, 1U);
}

TEST(Projections, PutCyclesOnTheMeasuredClock) {
  Scenario S;
  S.process().ClockHz = 2'000'000'000;
  Place At = S.loop(S.function("f"), 10, 1, 100'000'000);
  S.versionAt(At).IterationsPerTrip = 4;
  model(S, At, 8, 1);
  S.sample({S.in(At)}, 300);
  report::Loop Loop = S.build().Loops.at(0);
  EXPECT_EQ(Loop.Code->ModelledCycles, 2.0);
  EXPECT_NEAR(*Loop.ModelledSeconds, 0.1, 1e-9);
  EXPECT_NEAR(*Loop.MeasuredCycles, 6, 1e-9);
}

} // namespace
