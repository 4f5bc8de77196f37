//===- ThreadEvents.h - One thread's PAPI events ----------------*- C++ -*-===//
//
// Each sample takes the events since the one before, as it takes the CPU time.
// Only `start` and `stop` allocate or wait; the rest is for the signal handler.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_THREADEVENTS_H
#define LOOPREPORT_RUNTIME_EVENTS_THREADEVENTS_H

#include "runtime/events/Descriptors.h"
#include "runtime/events/SideStack.h"
#include "runtime/sampling/CallTree.h"

namespace loopreport::rt::events {

/// A slot's CPU time, and the part of it in the region of interest.
struct Progress {
  uint64_t WholeNs;
  uint64_t InsideNs;
};

/// Counts events for the threads of one slot. A zeroed object counts nothing.
class ThreadEvents {
public:
  bool isCounting() const { return Counting; }

  /// A new thread has the slot.
  void startLife() { Counting = false; }

  /// Starts counting in the calling thread; `begin` must follow.
  void start(uint32_t Thread);
  void begin(Progress Now) { Before = Now; }
  void stop();

  /// Adds what the calling thread has done since the last reading to its totals
  /// and to what is pending. If the region of interest opened or closed
  /// meanwhile, the events are split in proportion to CPU time.
  void read(Progress Now, bool MayWait);

  /// Leaves out all that the calling thread has done since the last reading.
  void skip(Progress Now) {
    Before = {0, Now.InsideNs};
    read(Now, /*MayWait=*/true);
  }

  /// Gives what is pending to a node of the call tree.
  void charge(uint32_t Node);
  void dropPending();

  /// Forgets all that was counted.
  void discard();

  /// Lets go of the parent's counters, without stopping them.
  void resetAfterFork();

private:
  static constexpr unsigned MaxValues =
      format::timedEventValues(format::MaxEvents);

  struct Workspace {
    SideStack Stack;
    Descriptors Held;
    /// The last two readings: from PAPI or, if the selection is timed, from the
    /// kernel.
    long long Last[Descriptors::Capacity];
    long long Latest[Descriptors::Capacity];
    RawCount LastRaw[Descriptors::Capacity];
    RawCount LatestRaw[Descriptors::Capacity];
    int64_t Changes[MaxValues];
  };

  bool createTotals(uint32_t Thread);
  void open();
  bool readFromPapi(int64_t *Changes, bool MayWait);
  bool readRaw(int64_t *Changes);
  int64_t *valuesOf(uint32_t Node);
  void fail(const char *Problem, const char *Detail = nullptr);

  bool Counting;
  bool HasSet;
  int Set;
  Workspace *Own;
  Progress Before;
  format::EventTotalsRecord *Totals;
  /// One chunk for each chunk of the call tree.
  format::EventSamplesRecord *Chunks[CallTree::MaxChunks];
  int64_t Pending[MaxValues];
};

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_THREADEVENTS_H
