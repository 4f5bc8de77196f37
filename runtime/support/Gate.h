//===- Gate.h - Keeps signal handlers out of a change -----------*- C++ -*-===//
//
// Many threads may be inside at once, or one may have it shut. A handler only
// tries to enter, and so never waits. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_GATE_H
#define LOOPREPORT_RUNTIME_SUPPORT_GATE_H

#include "runtime/support/System.h"

namespace loopreport::rt {

class Gate {
public:
  bool tryEnter() {
    if (Shut)
      return false;
    ++Inside;
    if (!Shut)
      return true;
    --Inside;
    return false;
  }

  void enter() {
    while (!tryEnter())
      nap();
  }

  void leave() { --Inside; }

  void shut() {
    while (Shut.exchange(true))
      nap();
    while (Inside != 0)
      nap();
  }

  void reopen() { Shut = false; }

  /// Returns whether a thread, which the child lacks, had it shut.
  bool resetAfterFork() {
    Inside = 0;
    return Shut.exchange(false);
  }

private:
  std::atomic<unsigned> Inside;
  std::atomic<bool> Shut;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_GATE_H
