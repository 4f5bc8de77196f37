//===- Projections.cpp - The model beside the measurements ----------------===//

#include "tools/report/Projections.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace loopreport::report {
namespace {

/// Versions without a model may do this share of the iterations.
constexpr double MostUnmodelledPct = 5;
constexpr double MostOfTheGain = 0.8;
/// The reorder buffers of current cores hold at least this, and their
/// schedulers about this much of a chain.
constexpr double InstructionsHeld = 224;
constexpr double WaitingCycles = 128;

const machine::Estimate *modelOf(const Version &Version) {
  return Version.Code ? Version.Code->model() : nullptr;
}

/// The seconds saved on the loop's slowest thread.
double savedBy(machine::Change Change, const Loop &Loop) {
  if (!Loop.Timing || Loop.Timing->Self <= 0)
    return 0;
  double Saved = 0;
  for (const Version &Version : Loop.Versions)
    if (const machine::Estimate *Model = modelOf(Version))
      Saved +=
          Version.Self.value_or(0) * (1 - 1 / speedupOf(Change, *Model, Loop));
  const Time &Spent = *Loop.Timing;
  return Saved * (1 - *Loop.Calls / Spent.Self) * Spent.MaxThread / Spent.Self;
}

} // namespace

void compareWithModel(Loop &Loop, const Run &Ran) {
  if (!Ran.ClockGHz || !Loop.Work.Iterations.value_or(0))
    return;
  double Hertz = *Ran.ClockGHz * 1e9;
  // Callees may leave the loop's own code too few samples.
  Time Own = *Loop.Timing;
  Own.Self -= *Loop.Calls;
  Own.Samples = Own.Self > 0
                    ? std::lround(Own.Samples * Own.Self / Loop.Timing->Self)
                    : 0;
  if (Own.supportsRates())
    Loop.MeasuredCycles = Own.Self * Hertz / *Loop.Work.Iterations;
  double Cycles = 0;
  double UnmodelledPct = 0;
  for (const Version &Version : Loop.Versions)
    if (Version.Code && Version.Code->ModelledCycles && Version.Work.Iterations)
      Cycles += *Version.Code->ModelledCycles * *Version.Work.Iterations;
    else if (Version.Code)
      UnmodelledPct += Version.IterationsPct.value_or(100);
  if (Cycles > 0 && UnmodelledPct <= MostUnmodelledPct)
    Loop.ModelledSeconds = Cycles / Hertz;
}

double entryOverlap(const Loop &Loop) {
  const machine::Estimate *Model = Loop.Code ? Loop.Code->model() : nullptr;
  if (!Model || !Model->chainBound() || !Loop.Code->ModelledCycles)
    return 1;
  double Overlap = Loop.MeasuredCycles > 0.0
                       ? *Loop.Code->ModelledCycles / *Loop.MeasuredCycles
                       : 1;
  // Each entry starts a sum in vectors anew, so it overlaps the one before by
  // the instructions that the core holds, whatever else slows the loop.
  if (Model->Chain->Packed && Model->Chain->Reduction &&
      Loop.IterationsPerEntry > 0.0) {
    double Trips =
        *Loop.IterationsPerEntry * *Loop.Code->ModelledCycles / Model->Cycles;
    double TripsHeld =
        std::min(InstructionsHeld / Loop.Code->Machine->MainInstructions,
                 WaitingCycles / Model->ChainCycles);
    Overlap = std::max(Overlap, 1 + (TripsHeld / Trips));
  }
  return std::clamp(Overlap, 1.0, Model->ChainCycles / Model->ThroughputCycles);
}

double speedupOf(machine::Change Change, const machine::Estimate &Model,
                 const Loop &Loop) {
  double Overlap = Model.chainBound() ? entryOverlap(Loop) : 1;
  return std::max(1.0, Model.speedup(Change) / Overlap);
}

void project(Summary &Totals, ArrayRef<Loop> Loops, double BusiestSeconds) {
  double InLoops = 0;
  bool Modelled = false;
  for (const Loop &Loop : Loops)
    if (Loop.Timing && Loop.Timing->Samples) {
      InLoops += Loop.Timing->MaxThread;
      Modelled |= any_of(Loop.Versions, modelOf);
    }
  if (!Modelled)
    return;
  // Different loops may be slowest on different threads.
  double Whole = std::max(BusiestSeconds, InLoops);
  for (auto [Index, Projection] : enumerate(Totals.Projections)) {
    std::vector<double> Gains;
    double Saved = 0;
    for (const Loop &Loop : Loops)
      Saved += Gains.emplace_back(
          savedBy(static_cast<machine::Change>(Index), Loop));
    sort(Gains, std::greater());
    Projection = {Whole / (Whole - Saved), 0};
    for (double Sum = 0; Sum < MostOfTheGain * Saved;)
      Sum += Gains[Projection->LoopsFor80Pct++];
  }
}

} // namespace loopreport::report
