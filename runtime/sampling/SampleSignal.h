//===- SampleSignal.h - The signal that timers send -------------*- C++ -*-===//
//
// The program may use the same signal. Its handler, whether installed before or
// after ours, gets its own signals and none of the timers'.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_SAMPLESIGNAL_H
#define LOOPREPORT_RUNTIME_SAMPLING_SAMPLESIGNAL_H

#include "runtime/support/System.h"

namespace loopreport::rt {

enum class Trigger : uint8_t { Tick, PerfEvent };

/// Has our timers' signals call OnSample, with all signals blocked.
void installSampleHandler(void (*OnSample)(Trigger, const ucontext_t &));

/// Signals thread Tid each time that it has run for PeriodNs. Returns the
/// timer, or a negated error number.
long startSampleTimer(long Tid, uint64_t PeriodNs);

/// A mapping that keeps a perf event alive, in place of a descriptor.
struct PerfEvent {
  char Page[machine::PageSize];
};

/// The same for the calling thread, between ticks too, but only in user code.
/// Returns 0 or a negated error number.
long startPerfEvent(long Tid, uint64_t PeriodNs, PerfEvent *&Started);

/// Signals thread Tid once, when it next runs for a while.
void requestSample(long Tid);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_SAMPLESIGNAL_H
