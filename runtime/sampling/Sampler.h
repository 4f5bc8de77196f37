//===- Sampler.h - Samples of one thread's CPU time -------------*- C++ -*-===//
//
// A timer on the thread's CPU clock sends it a signal. Each sample is weighed
// by that clock, so samples never add up to more than the kernel reports.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_SAMPLER_H
#define LOOPREPORT_RUNTIME_SAMPLING_SAMPLER_H

#include "runtime/sampling/CallTree.h"
#include "runtime/sampling/FastTimer.h"
#include "runtime/unwind/Unwinder.h"

namespace loopreport::rt {

/// All zeros is a sampler with no timer and no samples.
class Sampler {
public:
  /// Starts sampling the calling thread, whose clock reads NowNs.
  void start(long Tid, uint64_t NowNs);

  /// Deletes the timers of a thread that has ended.
  void stop();

  /// Results of `sample`: the time is unsampled, or left to the next sample.
  static constexpr uint32_t Dropped = 0;
  static constexpr uint32_t Deferred = UINT32_MAX;

  /// Charges the time since the last sample, but at most MostNs, to the
  /// interrupted stack. Returns that stack's node.
  uint32_t sample(Trigger By, const ucontext_t &Context, uint64_t NowNs,
                  uint64_t MostNs, format::ThreadRecord &Record);

  /// Forgets the samples so far.
  void discard();

  /// A forked child inherits no timers, and starts with no samples.
  void resetAfterFork();

private:
  bool HasTimer;
  long Timer;
  FastTimer Fast;
  /// The thread's clock when the last signal had been dealt with.
  uint64_t LastNs;
  /// Signals still to be let pass after a deep stack, and their time so far.
  uint32_t ToSkip;
  uint64_t SkippedNs;
  CallTree Tree;
  Unwinder Walker;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_SAMPLER_H
