//===- Descriptors.h - The descriptors that PAPI holds ----------*- C++ -*-===//
//
// PAPI does not say which descriptors it has opened, and goes on using their
// numbers after the program has closed them. It would then read from the
// program's files. The kernel numbers perf events in order of creation, which
// tells them apart.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_DESCRIPTORS_H
#define LOOPREPORT_RUNTIME_EVENTS_DESCRIPTORS_H

#include <cstdint>

namespace loopreport::rt::events {

/// What the kernel gives for an event of a multiplexed set.
struct RawCount {
  uint64_t Value;
  /// The time that its thread has run, and the part in which it was counting.
  uint64_t EnabledNs;
  uint64_t RunningNs;
};

/// The descriptors of one event set. A zeroed object has none.
class Descriptors {
public:
  /// A preset may take several native events.
  static constexpr unsigned Capacity = 128;

  /// Whether all sets would leave the program half of `ulimit -n`.
  static bool hasRoomFor(unsigned More);

  /// Closes any descriptors that it had, and notes which perf events exist.
  void beforeOpening();

  /// Takes the perf events opened since beforeOpening() as the set's, and marks
  /// them close-on-exec. Returns false if it cannot know them all.
  bool afterOpening();

  /// Whether each number still stands for its event.
  bool areIntact() const;

  unsigned size() const { return Count; }

  /// Reads the descriptors of a multiplexed set, in the order in which PAPI
  /// opened them, which is that of the set's native events.
  bool read(RawCount *Counts) const;

  /// Closes the descriptors that still stand for their events.
  void close();

private:
  struct Entry {
    long Fd;
    uint64_t Id;
    uint64_t Inode;

    bool isIntact() const;
  };

  template <typename Visitor> static bool forEachEvent(Visitor Visit);

  uint64_t NewestBefore;
  unsigned Count;
  Entry Entries[Capacity];
};

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_DESCRIPTORS_H
