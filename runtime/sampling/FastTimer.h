//===- FastTimer.h - Samples between the kernel's ticks ---------*- C++ -*-===//
//
// Ticks follow the wall clock, so a program that is paced by that clock can
// meet each one at the same point of its frame. A perf event need not: it is
// replaced now and then by one with another period, which no frame can match.
//
// It signals only in user code, so each of its samples weighs one period. Time
// in the kernel is left over, and goes to the ticks that find the thread there.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_FASTTIMER_H
#define LOOPREPORT_RUNTIME_SAMPLING_FASTTIMER_H

#include "runtime/Format.h"
#include "runtime/sampling/PerfEvent.h"
#include "runtime/sampling/SampleSignal.h"

namespace loopreport::rt {

/// A zeroed object is a timer that does not run.
class FastTimer {
public:
  /// Starts it for the calling thread, whose clock reads NowNs. A thread that
  /// is likely to be brief gets its event only if it lasts.
  void start(long Tid, uint64_t NowNs, bool LikelyBrief);

  /// Whether `renew` should follow this signal.
  bool isDue(Trigger Cause, uint64_t NowNs) const;
  /// Goes on with a new period, if the thread can have an event.
  void renew(uint64_t NowNs);

  void stop();
  /// A forked child does not inherit the event.
  void resetAfterFork() { Event = nullptr; }

  bool runs() const { return Event != nullptr; }
  format::TickCause whyNotRunning() const { return Cause; }
  uint64_t periodNs() const { return PeriodNs; }

  /// Takes the time since the last signal. Returns the time that this one
  /// stands for; 0 if it is no sample.
  uint64_t weigh(Trigger Cause, const ucontext_t &Context, uint64_t ElapsedNs);

  /// The time in the kernel that no tick has found.
  uint64_t missedNs() const;

  /// Forgets the time that no sample has got yet.
  void discard() { UnchargedNs = 0; }

private:
  bool isAboveTick() const { return MeanPeriodNs < TickNs; }
  bool switchesOften();
  uint64_t drawPeriod();
  void open();
  uint64_t weighTick(bool IsEcho);

  PerfEvent *Event;
  format::TickCause Cause;
  long Tid;
  uint64_t MeanPeriodNs;
  uint64_t PeriodNs;
  /// Where PeriodNs lies in its range, in units of 2^-32.
  uint32_t Draw;
  uint64_t TickNs;
  /// The part of each period that its interrupt takes, and no loop gets.
  uint64_t CostNs;
  /// By the thread's clock.
  uint64_t StartNs;
  uint64_t RenewAtNs;
  /// The thread's context switches, and the wall clock, at the last renewal.
  uint64_t Switches;
  uint64_t SwitchesReadNs;
  /// The time since the event's last sample, and that left over from before.
  uint64_t UnchargedNs;
  /// The kernel's account of the thread's system time at the last tick, and how
  /// far that has advanced since the last sample in the kernel.
  uint64_t SystemNs;
  uint64_t NewSystemNs;
  uintptr_t LastAddress;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_FASTTIMER_H
