//===- Pause.h - Pausing the program for the examiner -----------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_PAUSE_H
#define LOOPREPORT_RUNTIME_SAMPLING_PAUSE_H

#include "runtime/support/System.h"

namespace loopreport::rt {

/// Follows a sample that stood for SampleNs, which is 0 if the signal was no
/// sample. Under `run --explain`, waits here if another thread has begun a
/// pause, and begins one if enough time has gone to code that has not been
/// traced. The thread that begins it stores the trace.
void pauseIfAsked(const ucontext_t &Context, uint64_t SampleNs);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_PAUSE_H
