//===- Events.h - PAPI's counts of a measured region ------------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_HARNESS_EVENTS_H
#define LOOPREPORT_RUNTIME_HARNESS_EVENTS_H

#include "runtime/harness/KernelResult.h"

namespace loopreport::harness {

/// Ends the program with a message, as any failure of the harness does.
[[noreturn]] void fail(const char *Problem, const char *Cause);

/// Loads PAPI if the sweep asks for events. Each thread adds its counts to
/// Sums.
void prepareEvents(int64_t *Sums);

} // namespace loopreport::harness

#endif // LOOPREPORT_RUNTIME_HARNESS_EVENTS_H
