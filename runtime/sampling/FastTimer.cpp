//===- FastTimer.cpp - Samples between the kernel's ticks -----------------===//

#include "runtime/sampling/FastTimer.h"
#include "runtime/store/Settings.h"
#include "runtime/support/Warning.h"

#include <algorithm>
#include <utility>

namespace loopreport::rt {
namespace {

constexpr uint64_t ShortestPeriodNs = 50'000;

/// The trial that finds an interrupt's cost: about half a millisecond of work.
constexpr uint64_t TrialPeriodNs = 100'000;
constexpr uint64_t TrialRounds = 16'000;

/// Ticks land in the kernel by chance, so each may take more than its share of
/// what is left over.
constexpr uint64_t CatchUp = 2;

uint64_t kernelTickNs() {
  timespec Tick = {};
  sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &Tick);
  return Tick.tv_nsec;
}

/// Most kernels add a whole tick to it for each that finds the thread in them.
uint64_t systemTimeNs(long Tid) {
  uint64_t UserNs = readClock(threadClock(Tid, CpuClock::User));
  return readClock(threadClock(Tid, CpuClock::UserAndSystem)) - UserNs;
}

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

void FastTimer::start(long Thread) {
  if (!isFrequencyChosen())
    return;
  PeriodNs = NsPerSecond / samplingFrequency();
  TickNs = kernelTickNs();
  if (PeriodNs >= TickNs)
    return;
  Tid = Thread;
  CostNs = interruptCostNs(Tid);
  PeriodNs = std::max({PeriodNs, ShortestPeriodNs, 2 * CostNs});
  SystemNs = systemTimeNs(Tid);
  discard();
  if (long Error = startPerfEvent(Tid, PeriodNs, Event)) {
    static std::atomic<bool> Said;
    if (!Said.exchange(true))
      warn("cannot sample faster than the kernel's tick: ", "perf_event_open",
           Error,
           "using the tick (this needs kernel.perf_event_paranoid of 2 or "
           "less, and a container that allows the call)");
  }
}

void FastTimer::stop() {
  if (Event)
    unmap(std::exchange(Event, nullptr));
}

uint64_t FastTimer::weighTick(bool IsEcho) {
  uint64_t NowNs = systemTimeNs(Tid);
  uint64_t AddedNs = NowNs - std::exchange(SystemNs, NowNs);
  if (IsEcho || static_cast<int64_t>(2 * AddedNs - TickNs) < 0)
    return 0;
  if (RecentNs > PeriodNs)
    KernelNs += std::exchange(RecentNs, PeriodNs) - PeriodNs;
  uint64_t Ns = std::min(KernelNs, CatchUp * AddedNs);
  KernelNs -= Ns;
  return Ns;
}

uint64_t FastTimer::weigh(Trigger By, const ucontext_t &Context,
                          uint64_t ElapsedNs) {
  RecentNs += ElapsedNs;
  // A signal that came due while we handled the last one is of our own time.
  uintptr_t Address = machine::interruptedAt(Context);
  bool IsEcho = std::exchange(LastAddress, Address) == Address &&
                ElapsedNs < ShortestPeriodNs / 4;
  uint64_t Ns = 0;
  if (By == Trigger::Tick) {
    Ns = weighTick(IsEcho);
  } else if (!IsEcho) {
    Ns = 2 * RecentNs < 3 * PeriodNs ? RecentNs : PeriodNs;
    KernelNs += std::exchange(RecentNs, 0) - Ns;
  }
  return Ns - (Ns * CostNs / PeriodNs);
}

} // namespace loopreport::rt
