//===- CoreClock.cpp - The rate at which the core really runs -------------===//

#include "runtime/CoreClock.h"
#include "runtime/support/System.h"

#include <algorithm>

namespace loopreport::rt {
namespace {

/// An interruption can only lengthen a try, so the shortest is the truest.
constexpr unsigned Tries = 4;
/// The difference between the two chains is free of the cost of timing them.
constexpr uint64_t ShortRounds = 8;
constexpr uint64_t LongRounds = 408;
constexpr uint64_t LeastHz = 200'000'000;
constexpr uint64_t MostHz = 10'000'000'000;

uint64_t timeRounds(uint64_t Rounds) {
  uint64_t StartNs = readClock(CLOCK_MONOTONIC_RAW);
  machine::spendCycles(Rounds);
  return readClock(CLOCK_MONOTONIC_RAW) - StartNs;
}

} // namespace

uint64_t measureCoreClock() {
  uint64_t ShortNs = UINT64_MAX;
  uint64_t LongNs = UINT64_MAX;
  for (unsigned Try = 0; Try < Tries; ++Try) {
    ShortNs = std::min(ShortNs, timeRounds(ShortRounds));
    LongNs = std::min(LongNs, timeRounds(LongRounds));
  }
  // Where reading the clock takes most of the time, the difference is noise.
  if (LongNs <= 2 * ShortNs)
    return 0;
  uint64_t Cycles = (LongRounds - ShortRounds) * machine::CyclesPerRound;
  uint64_t Hz = Cycles * NsPerSecond / (LongNs - ShortNs);
  return Hz >= LeastHz && Hz <= MostHz ? Hz : 0;
}

} // namespace loopreport::rt
