//===- Stopwatch.h - Core cycles from the tick counter ----------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_PROBES_STOPWATCH_H
#define LOOPREPORT_RUNTIME_PROBES_STOPWATCH_H

#include "runtime/support/System.h"

namespace loopreport::rt::probes {

/// Measures the ticks of a cycle, and of reading the counter, the first time.
void calibrateStopwatch();

/// Between two readings of machine::fencedTicks(), less the cost of those.
uint64_t cyclesIn(uint64_t Ticks);

} // namespace loopreport::rt::probes

#endif // LOOPREPORT_RUNTIME_PROBES_STOPWATCH_H
