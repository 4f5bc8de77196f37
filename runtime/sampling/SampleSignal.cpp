//===- SampleSignal.cpp - The signal that timers send ---------------------===//

#include "runtime/sampling/SampleSignal.h"
#include "runtime/support/Text.h"

#include <sys/utsname.h>

// libc's function under a name that neither we nor sanitizers stand in front
// of. ThreadSanitizer would put off a sample until its stack was gone.
extern "C" int directSigaction(int, const struct sigaction *,
                               struct sigaction *) asm("__sigaction");

namespace loopreport::rt {
namespace {

/// Programs take real-time signals from the bottom up, and Java, Valgrind and
/// QEMU keep the last few. Only POSIX timers send it: exec discards their
/// pending signals, and each has at most one queued.
constexpr int SpareSignal = 57;

/// Their addresses mark our timers' signals.
char Repeating;
char Once;

/// One more than the descriptor that the thread's perf event had, by which its
/// signals are recognized.
[[gnu::tls_model("initial-exec")]] thread_local long EventMark;

std::atomic<void (*)(Trigger, const ucontext_t &)> SampleCallback;
void (*MoveCallback)();
std::atomic<bool> Moved;
/// The process that has timers. A child of vfork shares our memory, but has
/// handlers of its own.
std::atomic<long> Owner;
bool TicksWait;

/// What the program believes is installed.
struct sigaction &programAction(int Signal) {
  static struct sigaction Actions[2];
  return Actions[Signal == SpareSignal];
}

bool hasHandler(const struct sigaction &Action) {
  return Action.sa_handler != SIG_DFL && Action.sa_handler != SIG_IGN;
}

/// Does with the program's own signal what the kernel would have done.
void forward(int Signal, siginfo_t *Info, ucontext_t *Context) {
  struct sigaction &Action = programAction(Signal);
  if (Signal == SpareSignal && Action.sa_handler == SIG_DFL) {
    directSigaction(Signal, &Action, nullptr);
    sys(SYS_tgkill, sys(SYS_getpid), sys(SYS_gettid), Signal);
  }
  if (!hasHandler(Action))
    return;
  auto *Plain = Action.sa_handler;
  auto *WithInfo = Action.sa_sigaction;
  int Flags = Action.sa_flags;
  if (Flags & SA_RESETHAND)
    Action.sa_handler = SIG_DFL;
  uint64_t Mask = Context->uc_sigmask.__val[0] | Action.sa_mask.__val[0];
  if (!(Flags & SA_NODEFER))
    Mask |= signalBit(Signal);
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &Mask, nullptr, sizeof(Mask));
  if (Flags & SA_SIGINFO)
    WithInfo(Signal, Info, Context);
  else
    Plain(Signal);
}

/// Returns whether one of our timers sent the signal, and ends a one-off timer.
bool acceptTick(const siginfo_t &Info) {
  void *Mark = Info.si_code == SI_TIMER ? Info.si_value.sival_ptr : nullptr;
  if (Mark == &Once)
    sys(SYS_timer_delete, Info.si_timerid);
  return Mark == &Once || Mark == &Repeating;
}

bool isFromPerfEvent(const siginfo_t &Info) {
  return Info.si_signo == UsualSignal && Info.si_code == POLL_IN &&
         Info.si_fd + 1 == EventMark;
}

void handleSignal(int Signal, siginfo_t *Info, void *Data) {
  auto *Context = static_cast<ucontext_t *>(Data);
  if (acceptTick(*Info))
    SampleCallback.load()(Trigger::Tick, *Context);
  else if (isFromPerfEvent(*Info))
    SampleCallback.load()(Trigger::PerfEvent, *Context);
  else
    forward(Signal, Info, Context);
}

void install(int Signal) {
  const struct sigaction &Program = programAction(Signal);
  struct sigaction Action;
  Action.sa_sigaction = handleSignal;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  if (hasHandler(Program))
    Action.sa_flags =
        SA_SIGINFO | (Program.sa_flags & (SA_RESTART | SA_ONSTACK));
  // Unlike sigfillset, this includes the signal that cancels a thread.
  for (unsigned long &Word : Action.sa_mask.__val)
    Word = ~0UL;
  directSigaction(Signal, &Action, nullptr);
}

void share(int Signal) {
  directSigaction(Signal, nullptr, &programAction(Signal));
  install(Signal);
}

void moveToSpareSignal() {
  static std::atomic<bool> Begun;
  if (Begun.exchange(true))
    return;
  share(SpareSignal);
  Moved = true;
  MoveCallback();
  requestSamples();
}

bool isShared(int Signal) {
  return (Signal == UsualSignal || (Signal == SpareSignal && Moved)) &&
         Owner == sys(SYS_getpid);
}

/// Whether the kernel has CONFIG_POSIX_CPU_TIMERS_TASK_WORK, which cannot be
/// turned off in the releases that offer it.
bool kernelDefersCpuTimers() {
  utsname System;
  if (sys(SYS_uname, &System) != 0)
    return false;
  const char *Rest = System.release;
  uint64_t Major = parseNumber(Rest, UINT16_MAX);
  Rest += *Rest == '.';
  return Major > 5 || (Major == 5 && parseNumber(Rest, UINT16_MAX) >=
                                         machine::FirstLinux5WithTimerTaskWork);
}

long setPeriod(long Timer, uint64_t PeriodNs, bool Repeats) {
  timespec Period = {static_cast<time_t>(PeriodNs / NsPerSecond),
                     static_cast<long>(PeriodNs % NsPerSecond)};
  itimerspec Schedule = {Repeats ? Period : timespec{}, Period};
  return sys(SYS_timer_settime, Timer, 0, &Schedule, nullptr);
}

long startTimer(long Tid, int Signal, uint64_t PeriodNs, char *Mark) {
  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = Signal;
  Event.sigev_value.sival_ptr = Mark;
  Event._sigev_un._tid = static_cast<pid_t>(Tid);
  clockid_t Clock =
      threadClock(Tid, TicksWait ? CpuClock::Exact : CpuClock::User);
  int Timer = 0;
  if (long Error = sys(SYS_timer_create, Clock, &Event, &Timer))
    return Error;
  if (long Error = setPeriod(Timer, PeriodNs, Mark == &Repeating)) {
    sys(SYS_timer_delete, Timer);
    return Error;
  }
  return Timer;
}

/// Whether the program installed its handler through us before we started.
std::atomic<bool> TakenEarly;

} // namespace

void installSampleHandler(void (*OnSample)(Trigger, const ucontext_t &),
                          void (*OnMove)()) {
  linkSignalFunctions();
  TicksWait = kernelDefersCpuTimers();
  MoveCallback = OnMove;
  SampleCallback = OnSample;
  share(UsualSignal);
  Owner = sys(SYS_getpid);
  // A plain host that has loaded us calls libc's sigaction, and could give
  // SpareSignal back its default action, which is to kill.
  if (TakenEarly)
    moveToSpareSignal();
}

int sampleSignal() { return Moved ? SpareSignal : UsualSignal; }

int exchangeAction(int Signal, const struct sigaction *New,
                   struct sigaction *Old) {
  bool Takes = Signal == UsualSignal && New && hasHandler(*New);
  if (!isShared(Signal)) {
    if (Takes)
      TakenEarly = true;
    return directSigaction(Signal, New, Old);
  }
  SignalBlock Block;
  if (Takes)
    moveToSpareSignal();
  struct sigaction &Program = programAction(Signal);
  struct sigaction Before;
  copyBytes(&Before, &Program, sizeof(Before));
  if (New) {
    copyBytes(&Program, New, sizeof(Program));
    install(Signal);
  }
  if (Old)
    copyBytes(Old, &Before, sizeof(Before));
  return 0;
}

void expectPerfSignals(long Fd) { EventMark = Fd + 1; }

void discardPendingSamples() {
  siginfo_t Info;
  while (takePending(UsualSignal, &Info))
    if (!acceptTick(Info) && !isFromPerfEvent(Info)) {
      sys(SYS_rt_tgsigqueueinfo, sys(SYS_getpid), sys(SYS_gettid), UsualSignal,
          &Info);
      return;
    }
}

bool ticksWaitForSystemCalls() { return TicksWait; }

long startSampleTimer(long Tid, int Signal, uint64_t PeriodNs) {
  Owner = sys(SYS_getpid);
  return startTimer(Tid, Signal, PeriodNs, &Repeating);
}

void changeSampleTimer(long Timer, uint64_t PeriodNs) {
  setPeriod(Timer, PeriodNs, /*Repeats=*/true);
}

void requestSamples() {
  long Self = sys(SYS_gettid);
  File Tasks("/proc/self/task", O_RDONLY | O_DIRECTORY);
  Tasks.forEachName([Self](const char *Digits) {
    if (auto Tid = static_cast<long>(parseNumber(Digits, INT32_MAX));
        Tid != Self)
      startTimer(Tid, sampleSignal(), NsPerMs, &Once);
  });
}

} // namespace loopreport::rt
