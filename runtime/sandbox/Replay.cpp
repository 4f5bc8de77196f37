//===- Replay.cpp - Running the copy at full speed ------------------------===//
//
// Each of the program's threads gets a new thread here, on the CPU that the
// examiner names. The first one is timed, and the replay ends with it.
//
//===----------------------------------------------------------------------===//

#include "runtime/sandbox/Sandbox.h"

#include <asm/prctl.h>
#include <linux/futex.h>
#include <sched.h>

namespace loopreport::sandbox {
namespace {

struct ReplayThread {
  Stack ForSignals;
  Countdown Passes;
  /// The kernel clears it when the thread has ended.
  std::atomic<int> Tid;
};

ReplayThread Threads[MaxThreads];
std::atomic<uint32_t> Started;
uint64_t BeganNs;
int SampleTimer;

/// MaxThreads or more for the main thread.
size_t ownIndex() {
  return (toWord(__builtin_frame_address(0)) - toWord(Threads)) /
         sizeof(ReplayThread);
}

timespec toTimespec(uint64_t Ns) {
  return {static_cast<time_t>(Ns / rt::NsPerSecond),
          static_cast<long>(Ns % rt::NsPerSecond)};
}

void startSampling(uint64_t PeriodNs) {
  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = SIGPROF;
  Event._sigev_un._tid = static_cast<pid_t>(sys(SYS_gettid));
  // Each replay's samples fall elsewhere.
  itimerspec Schedule = {
      toTimespec(PeriodNs),
      toTimespec(1 + (rt::machine::orderedTicks() % PeriodNs))};
  if (sys(SYS_timer_create, CLOCK_MONOTONIC, &Event, &SampleTimer) == 0)
    sys(SYS_timer_settime, SampleTimer, 0, &Schedule, nullptr);
}

[[noreturn]] void runThread() {
  Shared &State = shared();
  size_t Index = ownIndex();
  Context &Thread = State.Threads[Index];
  cpu_set_t Cpus = {};
  CPU_SET(Thread.Cpu, &Cpus);
  sys(SYS_sched_setaffinity, 0, sizeof(Cpus), &Cpus);
  Threads[Index].Passes.PassesLeft = Index ? UINT64_MAX : State.Finish.Passes;
  sys(SYS_arch_prctl, ARCH_SET_GS, &Threads[Index].Passes);
  for (++Started; Started < State.ThreadCount;)
    sys(SYS_sched_yield);
  if (Index == 0) {
    startSampling(State.SamplePeriodNs);
    BeganNs = rt::readClock(CLOCK_THREAD_CPUTIME_ID);
  }
  enter(Thread, Threads[Index].ForSignals);
}

/// The thread starts with all signals blocked, as the caller has them.
bool startThread(ReplayThread &Thread) {
  constexpr long Flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                         CLONE_THREAD | CLONE_PARENT_SETTID |
                         CLONE_CHILD_CLEARTID;
  long Result = SYS_clone;
  register void *ClearedTid asm("r10") = &Thread.Tid;
  asm volatile("syscall; test %%rax, %%rax; jnz 1f; call *%%rbx; 1:"
               : "+a"(Result)
               : "D"(Flags), "S"(&Thread.ForSignals + 1), "d"(&Thread.Tid),
                 "r"(ClearedTid), "b"(runThread)
               : "rcx", "r11", "memory");
  return Result > 0;
}

/// Gives up at Deadline, unless that is null.
void awaitEnd(ReplayThread &Thread, const timespec *Deadline) {
  for (int Tid = Thread.Tid; Tid != 0; Tid = Thread.Tid)
    if (sys(SYS_futex, &Thread.Tid, FUTEX_WAIT_BITSET, Tid, Deadline, nullptr,
            FUTEX_BITSET_MATCH_ANY) == -ETIMEDOUT)
      return;
}

bool drawFinishLine(const FinishLine &Finish) {
  if (Finish.WatchedPage)
    return copyIn(Finish.WatchedPage, false) &&
           sys(SYS_mprotect, Finish.WatchedPage, PageBytes, PROT_NONE) == 0;
  if (!copyIn(Finish.Address, true) ||
      !copyIn(Finish.Address + sizeof(Finish.Jump) - 1, true) ||
      sys(SYS_mmap, Finish.StubAddress, PageBytes,
          PROT_READ | PROT_WRITE | PROT_EXEC,
          MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) < 0)
    return false;
  memcpy(toPointer<void>(Finish.StubAddress), Finish.Stub, sizeof(Finish.Stub));
  memcpy(toPointer<void>(Finish.Address), Finish.Jump, sizeof(Finish.Jump));
  return true;
}

} // namespace

void replay() {
  Shared &State = shared();
  State.ReplayNs = State.SampleCount = Started = 0;
  SampleTimer = -1;
  restoreMemory();
  if (!drawFinishLine(State.Finish))
    return;
  // That turns `pause` into `int3` and `nop`.
  for (uintptr_t Pause : State.YieldAt)
    if (copyIn(Pause, true))
      *toPointer<uint8_t>(Pause) = 0xcc;
  for (uint32_t Index = 0; Index < State.ThreadCount; ++Index)
    if (!startThread(Threads[Index]))
      sys(SYS_exit_group, 1);
  timespec Deadline = toTimespec(State.DeadlineNs);
  awaitEnd(Threads[0], &Deadline);
  for (uint32_t Index = 0; Index < State.ThreadCount; ++Index)
    if (int Tid = Threads[Index].Tid)
      sys(SYS_tgkill, sys(SYS_getpid), Tid, SIGTERM);
  for (uint32_t Index = 0; Index < State.ThreadCount; ++Index)
    awaitEnd(Threads[Index], nullptr);
  sys(SYS_timer_delete, SampleTimer);
  copyIn(State.Finish.WatchedPage, false);
}

bool inReplay() { return ownIndex() < MaxThreads; }

bool reachesFinish(uintptr_t Address) {
  uintptr_t Page = shared().Finish.WatchedPage;
  return inReplay() && Page != 0 && Address - Page < PageBytes;
}

void recordSample(const ucontext_t &Registers) {
  if (Shared &State = shared(); State.SampleCount < MaxSamples)
    State.Samples[State.SampleCount++] = rt::machine::interruptedAt(Registers);
}

void endReplayThread(Stop Why) {
  if (ownIndex() == 0 && Why == Stop::Trap && Threads[0].Passes.PassesLeft == 0)
    shared().ReplayNs = rt::readClock(CLOCK_THREAD_CPUTIME_ID) - BeganNs;
  sys(SYS_exit, 0);
  __builtin_trap();
}

} // namespace loopreport::sandbox
