//===- Sampler.cpp - Samples of one thread's CPU time ---------------------===//

#include "runtime/Sampler.h"
#include "runtime/Settings.h"
#include "runtime/support/Warning.h"

/// sigaction under the name that ThreadSanitizer does not intercept. It would
/// put off our signals until the interrupted stack was gone.
extern "C" int directSigaction(int, const struct sigaction *,
                               struct sigaction *) asm("__sigaction");

namespace loopreport::rt {
namespace {

/// Few programs use it, and it is ignored by default: it cannot kill a program
/// that calls exec or resets its handlers.
constexpr int SampleSignal = SIGURG;

/// A signal this late was blocked, unless it waited for a system call.
constexpr uint64_t MaxDelayNs = 100 * NsPerMs;

/// Deeper stacks are sampled less often, which bounds the cost of walking them.
constexpr uint32_t FramesPerSignal = 4096;

void (*SampleCallback)(const ucontext_t &);
/// Its address also marks our timers' signals.
struct sigaction Previous;

uint64_t periodNs() { return NsPerSecond / samplingFrequency(); }

void handleSignal(int Signal, siginfo_t *Info, void *Context) {
  if (Info->si_code == SI_TIMER && Info->si_value.sival_ptr == &Previous)
    SampleCallback(*static_cast<const ucontext_t *>(Context));
  else if (Previous.sa_handler == SIG_DFL || Previous.sa_handler == SIG_IGN)
    return;
  else if (Previous.sa_flags & SA_SIGINFO)
    Previous.sa_sigaction(Signal, Info, Context);
  else
    Previous.sa_handler(Signal);
}

} // namespace

void installSampleHandler(void (*OnSample)(const ucontext_t &)) {
  if (samplingFrequency() == 0)
    return;
  SampleCallback = OnSample;
  directSigaction(SampleSignal, nullptr, &Previous);
  static struct sigaction Action;
  Action.sa_sigaction = handleSignal;
  Action.sa_flags = SA_SIGINFO | SA_RESTART | (Previous.sa_flags & SA_ONSTACK);
  // Unlike sigfillset, this includes the signal that cancels a thread.
  for (unsigned long &Word : Action.sa_mask.__val)
    Word = ~0UL;
  directSigaction(SampleSignal, &Action, nullptr);
}

void Sampler::start(uint64_t NowNs) {
  LastNs = NowNs;
  ToSkip = 0;
  SkippedNs = 0;
  if (samplingFrequency() == 0)
    return;

  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = SampleSignal;
  Event.sigev_value.sival_ptr = &Previous;
  Event._sigev_un._tid = static_cast<pid_t>(sys(SYS_gettid));
  long Error = sys(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &Event, &Timer);
  HasTimer = Error == 0;
  if (HasTimer) {
    timespec Period = {static_cast<time_t>(periodNs() / NsPerSecond),
                       static_cast<long>(periodNs() % NsPerSecond)};
    itimerspec Schedule = {Period, Period};
    Error = sys(SYS_timer_settime, Timer, 0, &Schedule, nullptr);
  }
  if (Error)
    warnOnce("cannot create a timer", "", Error,
             "time will be shown as unsampled (check `ulimit -i`)");
}

void Sampler::stop() {
  if (HasTimer)
    sys(SYS_timer_delete, Timer);
  HasTimer = false;
}

void Sampler::sample(const ucontext_t &Context, uint64_t NowNs,
                     format::ThreadRecord &Record) {
  uint64_t ElapsedNs = NowNs - LastNs;
  LastNs = NowNs;
  // A signal that was held back says nothing of where the time went.
  if (machine::endsUnblocking(Context) ||
      (ElapsedNs > periodNs() + MaxDelayNs &&
       !machine::endsSystemCall(Context)))
    return;
  if (ToSkip != 0) {
    --ToSkip;
    SkippedNs += ElapsedNs;
    return;
  }

  CallStack Stack = Walker.walk(Context);
  if (Stack.Lost || !Tree.add(Record.Id, Stack, ElapsedNs + SkippedNs))
    Record.DroppedNs += ElapsedNs + SkippedNs;
  ToSkip = Stack.Walked / FramesPerSignal;
  SkippedNs = 0;
  // Our own time, which may include copying a library, is no loop's.
  LastNs = readClock(CLOCK_THREAD_CPUTIME_ID);
}

void Sampler::resetAfterFork() {
  HasTimer = false;
  Tree = CallTree();
}

} // namespace loopreport::rt
