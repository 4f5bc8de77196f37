//===- ReaderWriterLock.h - A lock for signal handlers ----------*- C++ -*-===//
//
// A spinning reader-writer lock. A signal handler calls only tryLockShared(),
// and so never waits. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_READERWRITERLOCK_H
#define LOOPREPORT_RUNTIME_SUPPORT_READERWRITERLOCK_H

#include "runtime/support/System.h"

namespace loopreport::rt {

class ReaderWriterLock {
public:
  bool tryLockShared() {
    if (Writing)
      return false;
    ++Readers;
    if (!Writing)
      return true;
    --Readers;
    return false;
  }

  void lockShared() {
    while (!tryLockShared())
      nap();
  }

  void unlockShared() { --Readers; }

  void lockExclusive() {
    while (Writing.exchange(true))
      nap();
    while (Readers != 0)
      nap();
  }

  void unlockExclusive() { Writing = false; }

  /// Returns whether a thread, which the child lacks, held it exclusively.
  bool resetAfterFork() {
    Readers = 0;
    return Writing.exchange(false);
  }

private:
  std::atomic<unsigned> Readers;
  std::atomic<bool> Writing;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_READERWRITERLOCK_H
