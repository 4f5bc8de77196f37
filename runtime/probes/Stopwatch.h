//===- Stopwatch.h - Core cycles from the tick counter ----------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_PROBES_STOPWATCH_H
#define LOOPREPORT_RUNTIME_PROBES_STOPWATCH_H

#include "runtime/support/System.h"

namespace loopreport::rt::probes {

/// Measures the ticks of a cycle, and of reading the counter, the first time.
void calibrateStopwatch();

/// The cycles between two readings of machine::orderedTicks(), less the cost of
/// the readings.
uint64_t cyclesIn(uint64_t Ticks);

/// Like cyclesIn(), less any wait for a core, through which the tick counter
/// runs on. CpuNs is the thread's CPU time in a span that holds the two
/// readings; 0 if it is unknown.
uint64_t cyclesOnCpu(uint64_t Ticks, uint64_t CpuNs);

/// When a replay last began to hold a thread up, in ticks. That time is no
/// loop's.
inline std::atomic<uint64_t> LastPause;

} // namespace loopreport::rt::probes

#endif // LOOPREPORT_RUNTIME_PROBES_STOPWATCH_H
