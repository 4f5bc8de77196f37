//===- RegionOfInterest.h - The region of interest --------------*- C++ -*-===//
//
// One thread opens or closes the window for all. It cannot reset what the
// others are adding to, so it notes an offset for each clock and counter; see
// format::WindowRecord. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_REGIONOFINTEREST_H
#define LOOPREPORT_RUNTIME_REGIONOFINTEREST_H

#include "runtime/support/ReaderWriterLock.h"

namespace loopreport::rt::roi {

/// A change of the window.
struct Transition {
  bool WasOpen;
  bool Open;
  /// Whether all that was measured so far is to be left out.
  bool Discards;

  /// Keeps the part inside as it is, for a quantity that now stands at Whole.
  void move(uint64_t &Offset, uint64_t Whole) const {
    uint64_t Inside = Discards ? 0 : Offset + (WasOpen ? Whole : 0);
    Offset = Inside - (Open ? Whole : 0);
  }
};

/// Shut while the window changes.
ReaderWriterLock &lock();

/// It may change at any time, unless the caller is in the gate or has shut it.
bool isOpen();

/// Closes the window until the delay of LOOPREPORT_START, if any, has passed.
void beginDelay();

/// The routine of the thread that waits for that.
void *awaitDelay(void *Unused);

/// Gives a forked child its parent's state, with nothing measured.
bool restartInChild();

} // namespace loopreport::rt::roi

#endif // LOOPREPORT_RUNTIME_REGIONOFINTEREST_H
