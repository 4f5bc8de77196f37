//===- SampleSignal.cpp - The signal that timers send ---------------------===//

#include "runtime/sampling/SampleSignal.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Text.h"

#include <linux/perf_event.h>
#include <span>

// libc's functions under names that neither we nor sanitizers stand in front
// of. ThreadSanitizer would put off a sample until its stack was gone.
extern "C" int directSigaction(int, const struct sigaction *,
                               struct sigaction *) asm("__sigaction");
extern "C" sighandler_t directSignal(int, sighandler_t) asm("bsd_signal");

namespace loopreport::rt {
namespace {

/// Few programs use it, and it is ignored by default: it cannot kill a program
/// that calls exec or resets its handlers.
constexpr int SampleSignal = SIGURG;

/// Their addresses mark our timers' signals.
char Repeating;
char Once;

/// The descriptor that the thread's perf event had, plus 1, marks its signals.
[[gnu::tls_model("initial-exec")]] thread_local long EventMark;

std::atomic<void (*)(Trigger, const ucontext_t &)> SampleCallback;
/// What the program believes is installed.
struct sigaction Program;

bool programHandles() {
  return Program.sa_handler != SIG_DFL && Program.sa_handler != SIG_IGN;
}

/// Calls the program's handler as the kernel would have.
void forward(int Signal, siginfo_t *Info, ucontext_t *Context) {
  if (!programHandles())
    return;
  auto *Plain = Program.sa_handler;
  auto *WithInfo = Program.sa_sigaction;
  int Flags = Program.sa_flags;
  if (Flags & SA_RESETHAND)
    Program.sa_handler = SIG_DFL;
  uint64_t Mask = Context->uc_sigmask.__val[0] | Program.sa_mask.__val[0];
  if (!(Flags & SA_NODEFER))
    Mask |= uint64_t{1} << (Signal - 1);
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &Mask, nullptr, sizeof(Mask));
  if (Flags & SA_SIGINFO)
    WithInfo(Signal, Info, Context);
  else
    Plain(Signal);
}

void handleSignal(int Signal, siginfo_t *Info, void *Data) {
  auto *Context = static_cast<ucontext_t *>(Data);
  void *Mark = Info->si_code == SI_TIMER ? Info->si_value.sival_ptr : nullptr;
  if (Mark == &Once)
    sys(SYS_timer_delete, Info->si_timerid);
  if (Mark == &Once || Mark == &Repeating)
    SampleCallback.load()(Trigger::Tick, *Context);
  else if (Info->si_code == POLL_IN && Info->si_fd + 1 == EventMark)
    SampleCallback.load()(Trigger::PerfEvent, *Context);
  else
    forward(Signal, Info, Context);
}

void install() {
  struct sigaction Action;
  Action.sa_sigaction = handleSignal;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  if (programHandles())
    Action.sa_flags =
        SA_SIGINFO | (Program.sa_flags & (SA_RESTART | SA_ONSTACK));
  // Unlike sigfillset, this includes the signal that cancels a thread.
  for (unsigned long &Word : Action.sa_mask.__val)
    Word = ~0UL;
  directSigaction(SampleSignal, &Action, nullptr);
}

bool isShared(int Signal) {
  return Signal == SampleSignal && SampleCallback && storage::isOpen();
}

int exchangeAction(int Signal, const struct sigaction *New,
                   struct sigaction *Old) {
  if (!isShared(Signal))
    return directSigaction(Signal, New, Old);
  SignalBlock Block;
  struct sigaction Before;
  copyBytes(&Before, &Program, sizeof(Before));
  if (New) {
    copyBytes(&Program, New, sizeof(Program));
    install();
  }
  if (Old)
    copyBytes(Old, &Before, sizeof(Before));
  return 0;
}

sighandler_t exchangeHandler(int Signal, sighandler_t New) {
  if (!isShared(Signal) || New == SIG_ERR)
    return directSignal(Signal, New);
  struct sigaction Action;
  Action.sa_handler = New;
  Action.sa_flags = SA_RESTART;
  Action.sa_restorer = nullptr;
  for (unsigned long &Word : Action.sa_mask.__val)
    Word = 0;
  exchangeAction(Signal, &Action, &Action);
  return Action.sa_handler;
}

long startTimer(long Tid, uint64_t PeriodNs, char *Mark) {
  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = SampleSignal;
  Event.sigev_value.sival_ptr = Mark;
  Event._sigev_un._tid = static_cast<pid_t>(Tid);
  int Timer = 0;
  if (long Error = sys(SYS_timer_create, threadClock(Tid), &Event, &Timer))
    return Error;

  timespec Period = {static_cast<time_t>(PeriodNs / NsPerSecond),
                     static_cast<long>(PeriodNs % NsPerSecond)};
  itimerspec Schedule = {Mark == &Once ? timespec{} : Period, Period};
  if (long Error = sys(SYS_timer_settime, Timer, 0, &Schedule, nullptr)) {
    sys(SYS_timer_delete, Timer);
    return Error;
  }
  return Timer;
}

} // namespace

void installSampleHandler(void (*OnSample)(Trigger, const ucontext_t &)) {
  directSigaction(SampleSignal, nullptr, &Program);
  SampleCallback = OnSample;
  install();
}

long startSampleTimer(long Tid, uint64_t PeriodNs) {
  return startTimer(Tid, PeriodNs, &Repeating);
}

long startPerfEvent(long Tid, uint64_t PeriodNs, PerfEvent *&Started) {
  perf_event_attr Wanted;
  for (char &Byte :
       std::span(reinterpret_cast<char *>(&Wanted), sizeof(Wanted)))
    Byte = 0;
  Wanted.size = sizeof(Wanted);
  Wanted.type = PERF_TYPE_SOFTWARE;
  Wanted.config = PERF_COUNT_SW_TASK_CLOCK;
  Wanted.sample_period = PeriodNs;
  Wanted.exclude_kernel = Wanted.exclude_hv = 1;
  long Fd = sys(SYS_perf_event_open, &Wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (Fd < 0)
    return Fd;
  EventMark = Fd + 1;
  f_owner_ex Owner = {F_OWNER_TID, static_cast<pid_t>(Tid)};
  long Result = sys(SYS_fcntl, Fd, F_SETOWN_EX, &Owner);
  if (Result == 0)
    Result = sys(SYS_fcntl, Fd, F_SETSIG, SampleSignal);
  if (Result == 0)
    Result = sys(SYS_fcntl, Fd, F_SETFL, O_ASYNC);
  if (Result == 0)
    Result = sys(SYS_mmap, 0, sizeof(PerfEvent), PROT_READ, MAP_SHARED, Fd, 0);
  sys(SYS_close, Fd);
  if (Result < 0)
    return Result;
  Started = toPointer<PerfEvent>(Result);
  return 0;
}

void requestSample(long Tid) { startTimer(Tid, NsPerMs, &Once); }

} // namespace loopreport::rt

extern "C" [[gnu::weak, gnu::visibility("default")]] int
sigaction(int Signal, const struct sigaction *New,
          struct sigaction *Old) noexcept {
  return loopreport::rt::exchangeAction(Signal, New, Old);
}

extern "C" [[gnu::weak, gnu::visibility("default")]] sighandler_t
signal(int Signal, sighandler_t New) noexcept {
  return loopreport::rt::exchangeHandler(Signal, New);
}
