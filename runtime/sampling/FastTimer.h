//===- FastTimer.h - Samples between the kernel's ticks ---------*- C++ -*-===//
//
// A perf event on the thread's clock signals it only in user code, where that
// cannot interrupt a system call. So each such sample weighs one period. Time
// in the kernel is left over, and goes to the ticks that find the thread there.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_FASTTIMER_H
#define LOOPREPORT_RUNTIME_SAMPLING_FASTTIMER_H

#include "runtime/sampling/SampleSignal.h"

namespace loopreport::rt {

/// All zeros is one that does not run.
class FastTimer {
public:
  /// Starts it for the calling thread, if the settings ask for more samples
  /// than the tick gives.
  void start(long Tid);
  void stop();
  /// A forked child does not inherit the event.
  void resetAfterFork() { Event = nullptr; }

  bool runs() const { return Event != nullptr; }
  uint64_t periodNs() const { return PeriodNs; }

  /// Takes the time since the last signal. Returns the time that this one
  /// stands for; 0 if it is no sample.
  uint64_t weigh(Trigger By, const ucontext_t &Context, uint64_t ElapsedNs);

  /// Forgets the time that no sample has got yet.
  void discard() { RecentNs = KernelNs = 0; }

private:
  uint64_t weighTick(bool IsEcho);

  PerfEvent *Event;
  long Tid;
  uint64_t PeriodNs;
  uint64_t TickNs;
  /// The part of each period that its interrupt takes, and no loop gets.
  uint64_t CostNs;
  /// Since the event's last sample, and left over from before it.
  uint64_t RecentNs;
  uint64_t KernelNs;
  /// The kernel's account of the thread's system time, at the last tick.
  uint64_t SystemNs;
  uintptr_t LastAddress;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_FASTTIMER_H
