//===- PerfEvent.h - A timer that does not wait for a tick ------*- C++ -*-===//
//
// A software perf event on the thread's own clock. It signals only if it
// expires in user code, where that cannot cut a system call short.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_PERFEVENT_H
#define LOOPREPORT_RUNTIME_SAMPLING_PERFEVENT_H

#include "runtime/support/ReaderWriterLock.h"

namespace loopreport::rt {

/// A mapping that keeps a perf event alive, in place of a descriptor. Unmapping
/// it ends the event.
struct PerfEvent {
  char Page[machine::PageSize];
};

/// Finds out whether this process may open perf events. If the machine has had
/// none for a second, the kernel makes this wait some milliseconds.
void tryPerfEvents();

/// Signals the calling thread, Tid, each time that it has run for PeriodNs.
/// Returns 0, or a negated error number and leaves Started as it was.
long startPerfEvent(long Tid, uint64_t PeriodNs, PerfEvent *&Started);

/// While this is held exclusively, no descriptor of such an event is open.
ReaderWriterLock &perfEventLock();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_PERFEVENT_H
