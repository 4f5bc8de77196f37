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

const machine::Estimate *modelOf(const Version &Of) {
  return Of.Code ? Of.Code->model() : nullptr;
}

/// The seconds saved on the loop's slowest thread.
double savedBy(machine::Change By, const Loop &Of) {
  if (!Of.Timing || Of.Timing->Self <= 0)
    return 0;
  double Saved = 0;
  for (const Version &Each : Of.Versions)
    if (const machine::Estimate *Model = modelOf(Each))
      Saved += Each.Self.value_or(0) * (1 - 1 / Model->speedup(By));
  const Time &Spent = *Of.Timing;
  return Saved * (1 - *Of.Calls / Spent.Self) * Spent.MaxThread / Spent.Self;
}

} // namespace

void compareWithModel(Loop &Of, const Run &Ran) {
  if (!Ran.ClockGHz || !Of.Work.Iterations.value_or(0))
    return;
  double Hertz = *Ran.ClockGHz * 1e9;
  // Callees may leave the loop's own code too few samples.
  Time Own = *Of.Timing;
  Own.Self -= *Of.Calls;
  Own.Samples =
      Own.Self > 0 ? std::lround(Own.Samples * Own.Self / Of.Timing->Self) : 0;
  if (Own.supportsRates())
    Of.MeasuredCycles = Own.Self * Hertz / *Of.Work.Iterations;
  double Cycles = 0;
  double UnmodelledPct = 0;
  for (const Version &Each : Of.Versions)
    if (Each.Code && Each.Code->ModelledCycles && Each.Work.Iterations)
      Cycles += *Each.Code->ModelledCycles * *Each.Work.Iterations;
    else if (Each.Code)
      UnmodelledPct += Each.IterationsPct.value_or(100);
  if (Cycles > 0 && UnmodelledPct <= MostUnmodelledPct)
    Of.ModelledSeconds = Cycles / Hertz;
}

void project(Summary &Totals, ArrayRef<Loop> Loops, double BusiestSeconds) {
  double InLoops = 0;
  bool Modelled = false;
  for (const Loop &Each : Loops)
    if (Each.Timing && Each.Timing->Samples) {
      InLoops += Each.Timing->MaxThread;
      Modelled |= any_of(Each.Versions, modelOf);
    }
  if (!Modelled)
    return;
  // Different loops may be slowest on different threads.
  double Whole = std::max(BusiestSeconds, InLoops);
  for (auto [Index, Into] : enumerate(Totals.Projections)) {
    std::vector<double> Gains;
    double Saved = 0;
    for (const Loop &Each : Loops)
      Saved += Gains.emplace_back(
          savedBy(static_cast<machine::Change>(Index), Each));
    sort(Gains, std::greater());
    Into = {Whole / (Whole - Saved), 0};
    for (double Sum = 0; Sum < MostOfTheGain * Saved;)
      Sum += Gains[Into->LoopsFor80Pct++];
  }
}

} // namespace loopreport::report
