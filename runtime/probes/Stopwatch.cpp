//===- Stopwatch.cpp - Core cycles from the tick counter ------------------===//

#include "runtime/probes/Stopwatch.h"

#include "runtime/CoreClock.h"

#include <algorithm>

namespace loopreport::rt::probes {
namespace {

constexpr uint64_t Rounds = 1024;
/// The two clocks are calibrated apart, and agree to within this share.
constexpr double Agreement = 0.05;

std::atomic<uint64_t> IdleTicks;
std::atomic<uint64_t> RoundsTicks;
std::atomic<uint64_t> CoreHz;

/// An interruption can only lengthen a try.
uint64_t leastTicks(uint64_t Spent, unsigned Tries) {
  uint64_t Least = UINT64_MAX;
  while (Tries-- > 0) {
    uint64_t Start = machine::orderedTicks();
    if (Spent)
      machine::spendCycles(Spent);
    Least = std::min(Least, machine::orderedTicks() - Start);
  }
  return Least;
}

} // namespace

void calibrateStopwatch() {
  if (RoundsTicks != 0)
    return;
  CoreHz = measureCoreClock();
  IdleTicks = leastTicks(0, 64);
  RoundsTicks = std::max<uint64_t>(leastTicks(Rounds, 8) - IdleTicks, 1);
}

uint64_t cyclesIn(uint64_t Ticks) {
  constexpr uint64_t Cycles = Rounds * machine::CyclesPerRound;
  Ticks -= std::min<uint64_t>(Ticks, IdleTicks);
  return Ticks / RoundsTicks * Cycles +
         Ticks % RoundsTicks * Cycles / RoundsTicks;
}

uint64_t cyclesOnCpu(uint64_t Ticks, uint64_t CpuNs) {
  uint64_t Cycles = cyclesIn(Ticks);
  double CpuCycles = static_cast<double>(CpuNs) * CoreHz / NsPerSecond;
  return CpuCycles > 0 && CpuCycles < (1 - Agreement) * Cycles
             ? static_cast<uint64_t>(CpuCycles)
             : Cycles;
}

} // namespace loopreport::rt::probes
