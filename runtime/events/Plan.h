//===- Plan.h - Which events this process counts ----------------*- C++ -*-===//
//
// Loads PAPI if LOOPREPORT_COUNTERS asks for events, and tries them. Those that
// fail are left out, with the reason. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_PLAN_H
#define LOOPREPORT_RUNTIME_EVENTS_PLAN_H

#include "runtime/Format.h"
#include "runtime/support/Gate.h"
#include "runtime/support/Papi.h"

namespace loopreport::rt::events {

struct Plan {
  papi::Library Papi;
  int Codes[format::MaxEvents];
  unsigned Count;
  bool Multiplexed;
};

/// Not for signal handlers.
void makePlan();

/// Starts PAPI afresh, since its counters are of the parent's threads.
void makePlanInChild();

/// Null unless there is something to count.
const Plan *plan();

/// PAPI_read takes no lock, yet looks in a table that a new event set can move.
/// So reads go through this gate, and all other calls shut it.
Gate &gate();

/// Records why a thread's events are unknown, if it is the first such thread.
/// Safe in a signal handler.
void threadFailed(const char *Problem, const char *Detail = nullptr);

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_PLAN_H
