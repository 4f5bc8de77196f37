//===- RegionOfInterest.cpp - The region of interest ----------------------===//

#include "runtime/RegionOfInterest.h"
#include "runtime/Runtime.h"
#include "runtime/Threads.h"
#include "runtime/probes/Instances.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Warning.h"

#include <pthread.h>

using namespace loopreport::format;

namespace loopreport::rt::roi {
namespace {

ReaderWriterLock Changes;
RoiRecord *Record;
std::atomic<bool> Open = true;
/// Whether the program has called either function, and which it called last.
bool Called;
bool Stopped;
/// When the delay ends, by the monotonic clock; 0 if there is none left.
uint64_t DeadlineNs;

bool createRecord() {
  // The CPU clock may have run in another program, before an exec.
  uint64_t CpuOffset = Open ? -storage::header().StartCpuNs : 0;
  RoiState State = Open ? RoiState::Open : RoiState::Closed;
  Record =
      storage::add(ChunkKind::Roi, RoiRecord{State, 0, 0, 0, 0, 0, CpuOffset});
  if (Record)
    storage::moveLostFlag(Record->CountsLost);
  return Record != nullptr;
}

/// The caller must hold the lock exclusively.
void update(bool Discards, bool ByDelay) {
  Transition Change = {Open, !Stopped && DeadlineNs == 0, Discards};
  if ((Change.Open == Open && !Discards) || !storage::isOpen())
    return;
  if (!Record && !createRecord()) {
    storage::loseCounts();
    return;
  }
  std::atomic_ref(Record->State).store(RoiState::Changing);
  ThreadSlot::readOwnEvents();
  ThreadSlot::updateClocks();
  storage::updateTimes();
  const ProcessHeader &Clocks = storage::header();
  if (Discards || (Change.Open && Record->WallNs == 0))
    Record->OpenedNs = Clocks.WallNs;
  Change.move(Record->WallNs, Clocks.WallNs);
  Change.move(Record->CpuNs, Clocks.CpuNs);
  Record->Delayed = ByDelay || (Record->Delayed && !Discards);
  ThreadSlot::applyToAll(Change);
  if (Discards)
    probes::restartInstances(/*InChild=*/false);
  Open = Change.Open;
  ThreadSlot::skipOwnEvents();
  std::atomic_ref(Record->State)
      .store(Open ? RoiState::Open : RoiState::Closed);
}

void endDelay() {
  Changes.lockExclusive();
  DeadlineNs = 0;
  update(/*Discards=*/false, /*ByDelay=*/true);
  Changes.unlockExclusive();
}

/// A timer's signal would interrupt a sleeping program, and a sample would come
/// too late for the loop that it wakes up to.
void startWaiter() {
  int SavedErrno = errno;
  pthread_t Waiter;
  // ThreadSanitizer kills a forked child that starts a thread.
  if (int Error = threadSanitizer && storage::header().Forked
                      ? ENOTSUP
                      : pthread_create(&Waiter, nullptr, awaitDelay, nullptr)) {
    warnOnce("cannot create a thread", "", -Error, "ignoring LOOPREPORT_START");
    endDelay();
  } else {
    pthread_detach(Waiter);
  }
  errno = SavedErrno;
}

} // namespace

ReaderWriterLock &lock() { return Changes; }

bool isOpen() { return Open; }

void beginDelay() {
  if (startDelayNs() == 0)
    return;
  Changes.lockExclusive();
  DeadlineNs =
      readClock(CLOCK_MONOTONIC) - storage::elapsedNs() + startDelayNs();
  update(/*Discards=*/true, /*ByDelay=*/false);
  Changes.unlockExclusive();
  startWaiter();
}

void *awaitDelay(void * /*Unused*/) {
  // glibc's setuid waits for every thread to take signal 33.
  uint64_t Mask = ~(uint64_t{1} << 32);
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &Mask, nullptr, sizeof(Mask));
  timespec Until = {static_cast<time_t>(DeadlineNs / NsPerSecond),
                    static_cast<long>(DeadlineNs % NsPerSecond)};
  while (sys(SYS_clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, &Until,
             nullptr) == -EINTR) {
  }
  SignalBlock Block;
  endDelay();
  return nullptr;
}

bool restartInChild() {
  Changes.resetAfterFork();
  Open = !Stopped && DeadlineNs == 0;
  if ((Record || !Open) && !createRecord())
    return false;
  if (DeadlineNs != 0)
    startWaiter();
  return true;
}

/// What loopreport.h calls.
extern "C" [[gnu::visibility("default")]] void loopreport_measure_v1(int On) {
  SignalBlock Block;
  if (!ensureStarted() || !storage::isOpen())
    return;
  Changes.lockExclusive();
  bool Discards = On != 0 && !Called;
  Called = true;
  Stopped = On == 0;
  update(Discards, /*ByDelay=*/false);
  Changes.unlockExclusive();
}

} // namespace loopreport::rt::roi
