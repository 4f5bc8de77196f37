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

Roofs roofsFor(uint64_t Threads, size_t Hosts, const Calibration &With) {
  auto Scale = [&](ArrayRef<Rates> All) {
    std::vector<Ceiling> Scaled;
    for (const Rates &Each : All)
      Scaled.push_back(
          {Each.Name, std::min(Threads * Each.OneThread,
                               std::min<double>(Hosts, Threads) *
                                   Each.AllThreads.value_or(Each.OneThread))});
    return Scaled;
  };
  return {Threads, Scale(With.Peaks), Scale(With.Levels)};
}

bool canBePlaced(const Loop &Of) {
  if (!Of.GFlops || !Of.GOps || !Of.GBytes || !Of.Timing->supportsRates() ||
      !Of.Code || !Of.Code->Machine || *Of.GFlops + *Of.GOps + *Of.GBytes == 0)
    return false;
  // What callees do is in its time and not in its counts. No peak is measured
  // for matrix units or for half precision.
  const machine::Figures &Code = *Of.Code->Machine;
  double MostInCalls = Of.Watched ? 0.1 : 0.5;
  return *Of.Calls < MostInCalls * Of.Timing->Self &&
         !Code.count(machine::InstructionClass::Matrix) &&
         Code.FpLaneBits != 16;
}

Placement placementOf(const Loop &Of, const Roofs &Under) {
  Placement At;
  At.Threads = Under.Threads;
  At.Integer = Of.GOps > Of.GFlops;
  At.Rate = At.Integer ? *Of.GOps : *Of.GFlops;
  if (Of.GBytes > 0.0)
    At.Intensity = At.Rate / *Of.GBytes;

  // A roof's name, and the share of it that the loop reaches.
  using Reach = std::pair<double, StringRef>;
  auto OfPeak = [&](Peak Which) -> Reach {
    const Ceiling &Top = Under.Peaks[static_cast<size_t>(Which)];
    return {At.Rate / Top.Rate, Top.Name};
  };
  auto OfLevel = [&](const Ceiling &Level) -> Reach {
    return {*Of.GBytes / Level.Rate, Level.Name};
  };
  bool Single = Of.Code->Machine->FpLaneBits == 32;
  Reach Top = std::max(OfPeak(At.Integer ? Peak::VectorInt8
                              : Single   ? Peak::VectorSingle
                                         : Peak::VectorDouble),
                       OfLevel(Under.Levels.front()));
  Reach Nearest = Top;
  auto Consider = [&](Reach Lower) {
    if (Lower.first <= MostOverRoof)
      Nearest = std::max(Nearest, Lower);
  };
  // A replay may have shown that no level below L1 holds it back.
  if (!Of.Replayed ||
      is_contained({Bound::Memory, Bound::Unclear}, Of.Replayed->By))
    for (const Ceiling &Each : Under.Levels)
      Consider(OfLevel(Each));
  if (!At.Integer && !Of.Code->vectorized())
    Consider(OfPeak(Single ? Peak::ScalarSingle : Peak::ScalarDouble));
  At.Roof = Nearest.second;
  At.RoofPct = 100 * Nearest.first;
  At.TopRoof = Top.second;
  At.Headroom = 1 / Top.first;
  return At;
}

/// Whether it is over its highest roof by more than its samples can be out.
bool refutesRoofs(const Loop &Of, const Placement &At) {
  return At.Headroom * MostOverRoof *
             (1 + Of.Timing->Error.value_or(0) / Of.Timing->Self) <
         1;
}

} // namespace

RooflineResult place(const Report &Whole, const Calibration &With) {
  StringSet<> Hosts = {Whole.Ran.Host};
  for (const Worker &Each : Whole.Ranks)
    Hosts.insert(Each.Host);
  RooflineResult Result;
  Result.Calibrated =
      With.Of.Host + " on " + With.Date.substr(0, With.Date.find('T'));
  bool LacksRoofs = false;
  bool IsRefuted = false;
  for (const Loop &Each : Whole.Loops) {
    std::optional<Placement> &Placed = Result.Placements.emplace_back();
    if (!canBePlaced(Each))
      continue;
    // Threads that ran one after another count as one in its rates.
    uint64_t Threads = Each.Timing->Self > Each.Timing->MaxThread
                           ? std::max<uint64_t>(Each.Timing->Threads, 1)
                           : 1;
    if (divideCeil(Threads, Hosts.size()) > With.Threads) {
      LacksRoofs = true;
      continue;
    }
    Roofs Under = roofsFor(Threads, Hosts.size(), With);
    Placement At = placementOf(Each, Under);
    IsRefuted |= refutesRoofs(Each, At);
    if (At.Headroom * MostOverRoof < 1)
      continue;
    Placed = At;
    if (!std::ranges::count(Result.Rooflines, Threads, &Roofs::Threads))
      Result.Rooflines.push_back(std::move(Under));
  }

  // Other work may have lowered every roof of such a calibration.
  if (IsRefuted && !With.Checked) {
    Result.Rooflines.clear();
    Result.Placements.assign(Whole.Loops.size(), std::nullopt);
  }
  if (!IsRefuted && !LacksRoofs)
    return Result;
  Result.FailedCheck = {
      "roofs", false,
      (IsRefuted ? "a loop is faster than the calibrated roofs allow, so " +
                       std::string(With.Checked ? "it is not" : "no loop is")
                 : "the roofs are known for at most " +
                       counted(With.Threads, "thread", "threads") +
                       ", so loops on more are not") +
          " on the roofline; run `loopreport calibrate` on the whole machine "
          "when it is idle, and use no more threads than it has CPUs"};
  return Result;
}

} // namespace loopreport::roofline
