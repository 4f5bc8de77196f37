//===- RegionOfInterest.h - The region of interest --------------*- C++ -*-===//
//
// One thread opens or closes the region of interest for all threads. It cannot
// reset what the others are adding to, so it notes an offset for each clock and
// counter; see format::RoiRecord. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_REGIONOFINTEREST_H
#define LOOPREPORT_RUNTIME_REGIONOFINTEREST_H

#include "runtime/support/ReaderWriterLock.h"

namespace loopreport::rt::roi {

/// One opening or closing of the region.
struct Transition {
  bool WasOpen;
  bool Open;
  /// Whether all that was measured so far is to be left out.
  bool Discards;

  /// Adjusts the Offset of a clock or counter that now reads Whole, so that the
  /// part measured inside the region stays the same.
  void move(uint64_t &Offset, uint64_t Whole) const {
    uint64_t Inside = Discards ? 0 : Offset + (WasOpen ? Whole : 0);
    Offset = Inside - (Open ? Whole : 0);
  }
};

/// Held exclusively while the region opens or closes.
ReaderWriterLock &lock();

/// The answer may change at any time, unless the caller holds lock().
bool isOpen();

/// Closes the region until the delay of LOOPREPORT_START, if any, has passed.
void beginDelay();

/// The routine of the thread that waits for the delay to end.
void *awaitDelay(void *Unused);

/// Gives a forked child its parent's state, with nothing measured.
bool restartInChild();

} // namespace loopreport::rt::roi

#endif // LOOPREPORT_RUNTIME_REGIONOFINTEREST_H
