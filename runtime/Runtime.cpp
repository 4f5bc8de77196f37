//===- Runtime.cpp - The runtime's life in a process ----------------------===//

#include "runtime/Runtime.h"
#include "runtime/CreateThread.h"
#include "runtime/Description.h"
#include "runtime/RegionOfInterest.h"
#include "runtime/Threads.h"
#include "runtime/events/Selection.h"
#include "runtime/probes/Instances.h"
#include "runtime/probes/Replay.h"
#include "runtime/sampling/PerfEvent.h"
#include "runtime/store/Examiner.h"
#include "runtime/store/Modules.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Warning.h"

#include <pthread.h>
#include <sys/auxv.h>

/// Unlike atexit, it can register a function that belongs to no library.
extern "C" int registerAtExit(void (*)(void *), void *,
                              void *) asm("__cxa_atexit");

namespace loopreport::rt {
namespace {

enum class Phase : uint8_t { NotStarted, Starting, Started, Off };
std::atomic<Phase> State;

void restartInChild() {
  SignalBlock Block;
  if (State != Phase::Started)
    return;
  perfEventLock().resetAfterFork();
  probes::restartInstances(/*InChild=*/true);
  probes::restartReplaysInChild();
  if (!storage::create()) {
    State = Phase::Off;
  } else if (ThreadSlot::moveToChild() && describeProcess() &&
             recordInheritedModules() && roi::restartInChild()) {
    ThreadSlot::current();
    events::selectEventsInChild();
    ThreadSlot::startOwnEvents();
  } else {
    storage::abandon();
    State = Phase::Off;
  }
}

bool start() {
  // A setuid program must not write where its caller says.
  if (getauxval(AT_SECURE) != 0)
    return false;
  prepareWarnings();
  if (!loadSettings())
    return false;
  // The wait that this may bring is no part of the run's wall time.
  if (samplingFrequency() != 0)
    tryPerfEvents();
  attachToExaminer();
  if (!storage::create())
    return false;
  if (!describeProcess() ||
      pthread_atfork(nullptr, nullptr, restartInChild) != 0) {
    storage::abandon();
    return false;
  }
  findFixedImages();
  ThreadSlot::initialize();
  return true;
}

void finish(void * /*Unused*/) {
  SignalBlock Block;
  if (!storage::isOpen())
    return;
  updateCoreClock();
  roi::lock().lockExclusive();
  ThreadSlot::readOwnEvents();
  ThreadSlot::updateClocks();
  storage::seal();
  roi::lock().unlockExclusive();
}

// In a static program, 101 is the first priority to start and the last to end.
[[gnu::constructor(101)]] void onLoad() {
  SignalBlock Block;
  if (!ensureStarted())
    return;
  int SavedErrno = errno;
  recordLoadedModules();
  watchThreads();
  events::selectEvents();
  errno = SavedErrno;
  ThreadSlot::current();
  ThreadSlot::startOwnEvents();
  roi::beginDelay();
}

[[gnu::destructor(101)]] void onExit() {
  // Other destructors may yet run loops. A function registered while the
  // process is exiting is called after all of them.
  if (State == Phase::Started && registerAtExit(finish, nullptr, nullptr) != 0)
    finish(nullptr);
}

} // namespace

bool ensureStarted() {
  Phase Expected = Phase::NotStarted;
  if (State == Expected &&
      State.compare_exchange_strong(Expected, Phase::Starting)) {
    int SavedErrno = errno;
    State = start() ? Phase::Started : Phase::Off;
    errno = SavedErrno;
  }
  while (State == Phase::Starting)
    sys(SYS_sched_yield);
  return State == Phase::Started;
}

} // namespace loopreport::rt
