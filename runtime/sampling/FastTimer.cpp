//===- FastTimer.cpp - Samples between the kernel's ticks -----------------===//

#include "runtime/sampling/FastTimer.h"
#include "runtime/store/Settings.h"
#include "runtime/support/Warning.h"

#include <algorithm>
#include <utility>

using loopreport::format::TickCause;

namespace loopreport::rt {
namespace {

constexpr uint64_t ShortestPeriodNs = 50'000;

/// The trial that finds an interrupt's cost: about half a millisecond of work.
constexpr uint64_t TrialPeriodNs = 100'000;
constexpr uint64_t TrialRounds = 16'000;

/// Ticks land in the kernel by chance, so each may take more than its share of
/// what is left over.
constexpr uint64_t CatchUp = 2;

/// A period lasts for this part of the thread's CPU time so far, within bounds.
constexpr uint64_t EpochsInLife = 16;
constexpr uint64_t ShortestEpochNs = 64 * NsPerMs;
constexpr uint64_t LongestEpochNs = 2 * NsPerSecond;

/// Periods range over half of the mean to either side. Shorter ones than this
/// come so often in an epoch that they need less.
constexpr uint64_t FullRangePeriodNs = 4 * NsPerMs;

/// The kernel stops and starts the event at each context switch, which takes
/// about 3 microseconds in a virtual machine.
constexpr uint64_t LeastNsPerSwitch = 250'000;

uint64_t timeRounds(uint64_t Rounds) {
  uint64_t BestNs = UINT64_MAX;
  for (int Try = 0; Try < 2; ++Try) {
    uint64_t StartNs = readClock(CLOCK_THREAD_CPUTIME_ID);
    machine::spendCycles(Rounds);
    BestNs = std::min(BestNs, readClock(CLOCK_THREAD_CPUTIME_ID) - StartNs);
  }
  return BestNs;
}

/// What each period's interrupt adds to the thread's clock, which in a virtual
/// machine can be tens of microseconds. Measured once a process.
uint64_t interruptCostNs(long Tid) {
  static std::atomic<uint64_t> KnownNs;
  PerfEvent *Trial = nullptr;
  if (KnownNs != 0 || startPerfEvent(Tid, TrialPeriodNs, Trial) != 0)
    return KnownNs;
  uint64_t SlowedNs = timeRounds(TrialRounds);
  unmap(Trial);
  uint64_t PlainNs = std::min(4 * timeRounds(TrialRounds / 4), SlowedNs);
  return KnownNs = (TrialPeriodNs * (SlowedNs - PlainNs) / (SlowedNs + 1)) + 1;
}

} // namespace

void FastTimer::start(long Thread, uint64_t NowNs, bool LikelyBrief) {
  Tid = Thread;
  StartNs = NowNs;
  TickNs = kernelTickNs();
  MeanPeriodNs = NsPerSecond / samplingFrequency();
  if (!isFrequencyChosen())
    MeanPeriodNs = std::max(MeanPeriodNs, TickNs);
  if (isAboveTick() && sampleSignal() == UsualSignal) {
    CostNs = interruptCostNs(Tid);
    MeanPeriodNs = std::max({MeanPeriodNs, ShortestPeriodNs, 2 * CostNs});
    LikelyBrief = false;
  }
  Draw = format::checksum(machine::orderedTicks(), &Tid, sizeof(Tid));
  SwitchesReadNs = 0;
  discard();
  Cause = TickCause::BriefThread;
  RenewAtNs = NowNs + TickNs;
  if (!LikelyBrief)
    renew(NowNs);
}

bool FastTimer::isDue(Trigger Cause, uint64_t NowNs) const {
  // A new event at a tick would leave out the period that is under way. That is
  // done only if the event has fallen silent, as `prctl` can make it.
  bool AwaitsEvent = runs() && Cause == Trigger::Tick;
  return NowNs >= RenewAtNs + (AwaitsEvent ? 2 * PeriodNs + TickNs : 0);
}

bool FastTimer::switchesOften() {
  rusage Usage;
  if (isAboveTick() || sys(SYS_getrusage, RUSAGE_THREAD, &Usage) != 0)
    return false;
  uint64_t Total = Usage.ru_nvcsw + Usage.ru_nivcsw;
  uint64_t Count = Total - std::exchange(Switches, Total);
  uint64_t SinceNs = std::exchange(SwitchesReadNs, readClock(CLOCK_MONOTONIC));
  return SinceNs != 0 && Count * LeastNsPerSwitch > SwitchesReadNs - SinceNs;
}

uint64_t FastTimer::drawPeriod() {
  // Steps of the golden ratio from a random start cover the range evenly.
  Draw += 0x9e3779b9;
  uint64_t RangeNs = MeanPeriodNs * std::min(MeanPeriodNs, FullRangePeriodNs) /
                     FullRangePeriodNs;
  return MeanPeriodNs - (RangeNs / 2) + ((RangeNs * Draw) >> 32);
}

void FastTimer::open() {
  PerfEvent *Old = Event;
  uint64_t NewPeriodNs = drawPeriod();
  long Error = startPerfEvent(Tid, NewPeriodNs, Event);
  if (Error == 0) {
    PeriodNs = NewPeriodNs;
    if (Old)
      unmap(Old);
    else
      SystemNs = systemTimeNs(Tid);
    return;
  }
  Cause = TickCause::Refused;
  static std::atomic<bool> Said;
  if (!Old && isAboveTick() && !Said.exchange(true))
    warn("cannot sample faster than the kernel's tick: ", "perf_event_open",
         Error,
         "using the tick (this needs kernel.perf_event_paranoid of 2 or "
         "less, and a container that allows the call)");
}

void FastTimer::renew(uint64_t NowNs) {
  RenewAtNs = NowNs + std::clamp((NowNs - StartNs) / EpochsInLife,
                                 ShortestEpochNs, LongestEpochNs);
  if (sampleSignal() != UsualSignal) {
    Cause = TickCause::SignalTaken;
    stop();
  } else if (switchesOften()) {
    Cause = TickCause::Switching;
    stop();
  } else {
    open();
  }
}

void FastTimer::stop() {
  if (Event)
    unmap(std::exchange(Event, nullptr));
}

uint64_t FastTimer::weighTick(bool IsEcho) {
  uint64_t NowNs = systemTimeNs(Tid);
  uint64_t AddedNs = NowNs - std::exchange(SystemNs, NowNs);
  if (IsEcho || !ticksWaitForSystemCalls() ||
      static_cast<int64_t>(2 * AddedNs - TickNs) < 0)
    return 0;
  NewSystemNs += AddedNs;
  if (NewSystemNs + (TickNs / 2) < MeanPeriodNs)
    return 0;
  // The period that is under way may yet end in user code.
  return std::min(UnchargedNs - std::min(UnchargedNs, PeriodNs),
                  CatchUp * std::exchange(NewSystemNs, 0));
}

uint64_t FastTimer::weigh(Trigger Cause, const ucontext_t &Context,
                          uint64_t ElapsedNs) {
  UnchargedNs += ElapsedNs;
  // A signal that came due while we handled the last one is of our own time.
  uintptr_t Address = machine::interruptedAt(Context);
  bool IsEcho = std::exchange(LastAddress, Address) == Address &&
                ElapsedNs < ShortestPeriodNs / 4;
  uint64_t Ns = 0;
  if (Cause == Trigger::Tick)
    Ns = weighTick(IsEcho);
  else if (!IsEcho)
    Ns = std::min(UnchargedNs, PeriodNs);
  UnchargedNs -= Ns;
  return Ns - (Ns * CostNs / PeriodNs);
}

uint64_t FastTimer::missedNs() const {
  return UnchargedNs - std::min(UnchargedNs, 2 * (MeanPeriodNs + TickNs));
}

} // namespace loopreport::rt
