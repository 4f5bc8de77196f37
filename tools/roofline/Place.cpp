//===- Place.cpp - Putting loops under the roofs --------------------------===//

#include "tools/roofline/Place.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::roofline {
namespace {

/// Noise can lift a loop this far over the roof that holds it.
constexpr double MostOverRoof = 1.1;

Roofs roofsFor(uint64_t Threads, size_t Hosts, const Calibration &Calibration) {
  auto Scale = [&](ArrayRef<Rates> All) {
    std::vector<Ceiling> Scaled;
    for (const Rates &Rates : All)
      Scaled.push_back({Rates.Name, std::min(Threads * Rates.OneThread,
                                             std::min<double>(Hosts, Threads) *
                                                 Rates.AllThreads.value_or(
                                                     Rates.OneThread))});
    return Scaled;
  };
  return {Threads, Scale(Calibration.Peaks), Scale(Calibration.Levels)};
}

bool canBePlaced(const Loop &Loop) {
  if (!Loop.GFlops || !Loop.GOps || !Loop.GBytes ||
      !Loop.Timing->supportsRates() || !Loop.Code || !Loop.Code->Machine ||
      *Loop.GFlops + *Loop.GOps + *Loop.GBytes == 0)
    return false;
  // What callees do is in its time and not in its counts. No peak is measured
  // for matrix units or for half precision.
  const machine::Figures &Code = *Loop.Code->Machine;
  double MostInCalls = Loop.Watched ? 0.1 : 0.5;
  return *Loop.Calls < MostInCalls * Loop.Timing->Self &&
         !Code.count(machine::InstructionClass::Matrix) &&
         Code.FpLaneBits != 16;
}

Placement placementOf(const Loop &Loop, const Roofs &Under) {
  Placement At;
  At.Threads = Under.Threads;
  At.Integer = Loop.GOps > Loop.GFlops;
  At.Rate = At.Integer ? *Loop.GOps : *Loop.GFlops;
  if (Loop.GBytes > 0.0)
    At.Intensity = At.Rate / *Loop.GBytes;

  // A roof's name, and the share of it that the loop reaches.
  using Reach = std::pair<double, StringRef>;
  auto OfPeak = [&](Peak Peak) -> Reach {
    const Ceiling &Top = Under.Peaks[static_cast<size_t>(Peak)];
    return {At.Rate / Top.Rate, Top.Name};
  };
  auto OfLevel = [&](const Ceiling &Level) -> Reach {
    return {*Loop.GBytes / Level.Rate, Level.Name};
  };
  bool Single = Loop.Code->Machine->FpLaneBits == 32;
  Reach Top = std::max(OfPeak(At.Integer ? Peak::VectorInt8
                              : Single   ? Peak::VectorSingle
                                         : Peak::VectorDouble),
                       OfLevel(Under.Levels.front()));
  Reach Nearest = Top;
  auto Consider = [&](Reach Lower) {
    if (Lower.first <= MostOverRoof)
      Nearest = std::max(Nearest, Lower);
  };
  if (const LoopTrace *Trace = Loop.Traced.get();
      Trace && Trace->Seconds && Trace->Totals.level()) {
    // Each level's roof holds for the bytes that really pass through it.
    for (const Ceiling &Ceiling : drop_begin(Under.Levels)) {
      size_t Level = find(LevelNames, Ceiling.Name) - LevelNames.begin();
      if (Level == LevelNames.size())
        continue;
      double Rate =
          Loop.tracedRate(Trace->Totals.bytesThrough(Level)).value_or(0) / 1e9;
      Consider({std::min(Rate / Ceiling.Rate, 1.0), Ceiling.Name});
    }
  } else if (!Loop.Replayed ||
             is_contained({Bound::Memory, Bound::Unclear}, Loop.Replayed->By)) {
    // A replay may have shown that no level below L1 holds it back.
    for (const Ceiling &Ceiling : Under.Levels)
      Consider(OfLevel(Ceiling));
  }
  if (!At.Integer && !Loop.Code->vectorized())
    Consider(OfPeak(Single ? Peak::ScalarSingle : Peak::ScalarDouble));
  At.Roof = Nearest.second;
  At.RoofPct = 100 * Nearest.first;
  At.TopRoof = Top.second;
  At.Headroom = 1 / Top.first;
  return At;
}

/// Whether it is over its highest roof by more than its samples can be out.
bool refutesRoofs(const Loop &Loop, const Placement &At) {
  return At.Headroom * MostOverRoof *
             (1 + Loop.Timing->Error.value_or(0) / Loop.Timing->Self) <
         1;
}

} // namespace

RooflineResult place(const Report &Whole, const Calibration &Calibration) {
  StringSet<> Hosts = {Whole.Ran.Host};
  for (const Worker &Worker : Whole.Ranks)
    Hosts.insert(Worker.Host);
  RooflineResult Result;
  Result.Calibrated = Calibration.Machine.Host + " on " +
                      Calibration.Date.substr(0, Calibration.Date.find('T'));
  bool LacksRoofs = false;
  bool IsRefuted = false;
  for (const Loop &Loop : Whole.Loops) {
    std::optional<Placement> &Placed = Result.Placements.emplace_back();
    if (!canBePlaced(Loop))
      continue;
    // Threads that ran one after another count as one in its rates.
    uint64_t Threads = Loop.Timing->Self > Loop.Timing->MaxThread
                           ? std::max<uint64_t>(Loop.Timing->Threads, 1)
                           : 1;
    if (divideCeil(Threads, Hosts.size()) > Calibration.Threads) {
      LacksRoofs = true;
      continue;
    }
    Roofs Under = roofsFor(Threads, Hosts.size(), Calibration);
    Placement At = placementOf(Loop, Under);
    IsRefuted |= refutesRoofs(Loop, At);
    if (At.Headroom * MostOverRoof < 1)
      continue;
    Placed = At;
    if (!std::ranges::count(Result.Rooflines, Threads, &Roofs::Threads))
      Result.Rooflines.push_back(std::move(Under));
  }

  // Other work may have lowered every roof of such a calibration.
  if (IsRefuted && !Calibration.Checked) {
    Result.Rooflines.clear();
    Result.Placements.assign(Whole.Loops.size(), std::nullopt);
  }
  if (!IsRefuted && !LacksRoofs)
    return Result;
  Result.FailedCheck = {
      "roofs", false,
      (IsRefuted
           ? "a loop is faster than the calibrated roofs allow, so " +
                 std::string(Calibration.Checked ? "it is not" : "no loop is")
           : "the roofs are known for at most " +
                 counted(Calibration.Threads, "thread", "threads") +
                 ", so loops on more are not") +
          " on the roofline; run `loopreport calibrate` on the whole machine "
          "when it is idle, and use no more threads than it has CPUs"};
  return Result;
}

} // namespace loopreport::roofline
