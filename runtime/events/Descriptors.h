//===- Descriptors.h - The descriptors that PAPI holds ----------*- C++ -*-===//
//
// PAPI does not say which they are, and goes on using their numbers after the
// program has closed them. It would then read from the program's files. The
// kernel numbers perf events in order of creation, which tells them apart.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_DESCRIPTORS_H
#define LOOPREPORT_RUNTIME_EVENTS_DESCRIPTORS_H

#include <cstdint>

namespace loopreport::rt::events {

/// Those of one event set. All zeros is none.
class Descriptors {
public:
  /// Whether all sets would leave the program half of `ulimit -n`.
  static bool hasRoomFor(unsigned More);

  /// Closes any that it had, and notes which perf events exist.
  void beforeOpening();

  /// Takes those that are newer for the set's, and has exec close them. Returns
  /// false if it cannot know them all.
  bool afterOpening();

  /// Whether each number still stands for its event.
  bool areIntact() const;

  /// Closes those that do.
  void close();

private:
  struct Entry {
    long Fd;
    uint64_t Id;
    uint64_t Inode;

    bool isIntact() const;
  };

  /// A preset may take several native events.
  static constexpr unsigned Capacity = 128;

  template <typename Visitor> static bool forEachEvent(Visitor Visit);

  uint64_t NewestBefore;
  unsigned Count;
  Entry Entries[Capacity];
};

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_DESCRIPTORS_H
