//===- Gains.cpp - What a finding's fix would save ------------------------===//

#include "tools/diagnose/Gains.h"

#include "tools/diagnose/Causes.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// A fix that takes traffic away still leaves the data to be read once.
constexpr double LeastShareLeft = 0.15;

/// The share of the self time that would stay with perfect instructions.
double memoryFloor(const RuleContext &C) {
  double Floor = 0;
  if (const Causes *Traced = C.causes())
    Floor = Traced->MemoryFloor;
  if (const Differential *Replayed = C.Loop.Replayed.get();
      Replayed && Replayed->By == Bound::Memory && Replayed->Speedup)
    Floor = std::max(Floor, 1 - (1 / *Replayed->Speedup));
  return Floor;
}

/// The share of the self time that Found's modelled gains would save.
double modelledShare(const RuleContext &C, const Diagnosis &Found,
                     double Part) {
  double Self = C.Loop.Timing->Self;
  double Own = *C.ownSeconds();
  // The model leaves out what a call costs its caller, which goes with it.
  double Shrinking = Found.CalleeGain > 1
                         ? Own
                         : std::min(Own, modelledSeconds(C).value_or(Own));
  double Share = Shrinking * Part * (1 - (1 / Found.Gain.value_or(1))) / Self;
  Share += (1 - (Own / Self)) * Part * (1 - (1 / Found.CalleeGain));
  double Floor = Found.MovesLess ? LeastShareLeft : memoryFloor(C);
  return std::min(Share + Found.ShareAlsoSaved,
                  (1 - Floor) * (1 - (C.Loop.System.value_or(0) / Self)));
}

/// The model has all data in L1. Without a trace, where it is is not known.
Figure speedupFromDram(const RuleContext &C, const Finding &Finding) {
  constexpr double LeastGap = 1.15;
  if (!C.Loop.Roofline || Finding.AtMost || !(C.Loop.GBytes > 0.0) ||
      (C.Loop.Traced && C.Loop.Traced->Totals.level()))
    return std::nullopt;
  const Roofs &Under = *std::ranges::find(
      C.In.Whole.Rooflines, C.Loop.Roofline->Threads, &Roofs::Threads);
  double Most = Under.Levels.back().Rate / *C.Loop.GBytes;
  return Most >= 1 && Finding.Speedup > LeastGap * Most ? Figure(Most)
                                                        : std::nullopt;
}

} // namespace

Figure modelledSeconds(const RuleContext &C) {
  const LoopTrace *Trace = C.Loop.Traced.get();
  if (C.Loop.ModelledSeconds || !Trace || !Trace->Seconds || !C.Loop.Timing ||
      !C.Machine.Model)
    return C.Loop.ModelledSeconds;
  return (C.Loop.Timing->Self - C.Loop.System.value_or(0)) *
         Trace->CoreSeconds / *Trace->Seconds;
}

void estimateGain(const RuleContext &C, const Diagnosis &Found, double Part,
                  Finding &Finding) {
  constexpr double LeastClaim = 1.02;
  Finding.AtMost = Found.ShareLost && Found.IsUpperBound;
  Finding.Measured = Found.ShareLost && !Found.Modelled;
  Finding.IsLimit = Found.IsLimit;
  if (!Found.ShareLost && Found.Gain < LeastClaim &&
      Found.ShareAlsoSaved == 0 && !(Found.Gain && Found.CalleeGain > 1))
    return;
  const std::optional<Time> &Spent = C.Loop.Timing;
  Figure Share = Found.ShareLost;
  if (!Share && Spent && Spent->Self > 0)
    Share = modelledShare(C, Found, Part);
  // The model's ratio leaves callees out, so it cannot stand for such a loop.
  if (Share && (Spent->supportsRates() || C.callsEachTrip() || C.Loop.Traced))
    Finding.Speedup = 1 / (1 - *Share);
  else if (!C.callsEachTrip())
    Finding.Speedup = Found.Gain;
  Finding.SpeedupFromDram = speedupFromDram(C, Finding);
  if (!Share)
    return;
  auto [Seconds, Wall, Pct] =
      Found.OfTotalTime
          ? std::tuple(Spent->MaxThreadTotal, Spent->TotalWall, Spent->TotalPct)
          : std::tuple(Spent->MaxThread, Spent->Wall, Spent->CoveragePct);
  if (!(Pct > 0))
    return;
  Finding.Saved = *Share * Seconds;
  double Busiest = std::max(Wall * 100 / Pct, Seconds);
  Finding.ProgramSpeedup = Busiest / (Busiest - *Finding.Saved);
}

} // namespace loopreport::diagnose
