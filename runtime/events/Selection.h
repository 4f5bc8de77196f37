//===- Selection.h - Which events this process counts -----------*- C++ -*-===//
//
// Loads PAPI if LOOPREPORT_COUNTERS asks for events, and tries them. Those that
// fail are left out, with the reason. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_SELECTION_H
#define LOOPREPORT_RUNTIME_EVENTS_SELECTION_H

#include "runtime/Format.h"
#include "runtime/events/NativeEvents.h"
#include "runtime/support/Papi.h"
#include "runtime/support/ReaderWriterLock.h"

namespace loopreport::rt::events {

struct Selection {
  papi::Library Papi;
  int Codes[format::MaxEvents];
  unsigned Count;
  bool Multiplexed;
  /// Whether events may count for only part of the time. PAPI then opens
  /// Natives as a multiplexed set, whose descriptors tell for how long.
  bool Timed;
  NativeEvents Natives;

  /// How many values a thread or a sample stores.
  unsigned values() const {
    return Timed ? format::timedEventValues(Count) : Count;
  }

  /// Starts counting in the calling thread; see papi::Library::open.
  papi::Library::Failure open(int &Set, long long *Values) const {
    std::span Opened = Timed ? Natives.codes() : std::span(Codes, Count);
    return Papi.open(Set, Opened.data(), Opened.size(), Timed, Values);
  }
};

/// Not for signal handlers.
void selectEvents();

/// Starts PAPI afresh, since its counters are of the parent's threads.
void selectEventsInChild();

/// Null unless there is something to count.
const Selection *selection();

/// PAPI_read takes no lock, yet looks in a table that a new event set can move.
/// So reads take this lock shared, and all other PAPI calls exclusively.
ReaderWriterLock &lock();

/// Records why a thread's events are unknown, if it is the first such thread.
/// Safe in a signal handler.
void threadFailed(const char *Problem, const char *Detail = nullptr);

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_SELECTION_H
