//===- Sampler.h - Samples of one thread's CPU time -------------*- C++ -*-===//
//
// Two timers on the thread's CPU clock send it signals: a FastTimer where the
// kernel allows one, and a POSIX timer, which fires only at the kernel's ticks.
// Samples are weighed by that clock, so they never add up to more than it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_SAMPLER_H
#define LOOPREPORT_RUNTIME_SAMPLING_SAMPLER_H

#include "runtime/sampling/CallTree.h"
#include "runtime/sampling/FastTimer.h"
#include "runtime/sampling/KernelSamples.h"
#include "runtime/sampling/SubnormalSamples.h"
#include "runtime/unwind/Unwinder.h"

namespace loopreport::rt {

/// All zeros is a sampler with no timer and no samples.
class Sampler {
public:
  /// Starts sampling the calling thread, whose clock reads NowNs. Record covers
  /// all the threads that have had the slot, this one included.
  void start(long Tid, uint64_t NowNs, const format::ThreadRecord &Record);

  /// Has the calling thread's timers send sampleSignal(), if that has changed.
  void followSignal();

  /// Deletes the timers of a thread that has ended.
  void stop();

  /// Results of `sample`: the time is unsampled, or left to the next sample.
  static constexpr uint32_t Dropped = 0;
  static constexpr uint32_t Deferred = UINT32_MAX;

  /// Charges the time since the last sample, but at most MostNs, to the
  /// interrupted stack. Returns that stack's node.
  uint32_t sample(Trigger Cause, const ucontext_t &Context, uint64_t NowNs,
                  uint64_t MostNs, format::ThreadRecord &Record);

  /// The time that all the slot's samples have stood for.
  uint64_t chargedNs() const { return ChargedNs; }

  /// Forgets the samples so far.
  void discard();

  /// A forked child inherits no timers, and starts with no samples.
  void resetAfterFork();

private:
  void startTimer();
  uint64_t timerPeriodNs() const;
  uint64_t weigh(Trigger Cause, const ucontext_t &Context, uint64_t ElapsedNs);
  uint32_t charge(const ucontext_t &Context, CpuMode Mode, uint64_t Ns,
                  format::ThreadRecord &Record);
  void renew(uint64_t NowNs);

  long Tid;
  bool HasTimer;
  long Timer;
  int Signal;
  FastTimer Fast;
  /// The thread's clock when the last signal had been dealt with.
  uint64_t LastNs;
  /// Its time in user code at the last tick, if the timer counts only that.
  uint64_t UserNs;
  /// Null until the slot's first signal, or if the file had no room for it.
  format::TickSamplesRecord *Ticks;
  /// Signals still to be let pass after a deep stack, and their time so far.
  uint32_t ToSkip;
  uint64_t SkippedNs;
  uint64_t ChargedNs;
  CallTree Tree;
  KernelSamples Kernel;
  SubnormalSamples Subnormals;
  Unwinder Walker;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_SAMPLER_H
