//===- SignalFunctions.cpp - libc's ways to install a signal handler ------===//
//
// Within libc, these call sigaction by a private name, and so would replace the
// sampler's handler. Here each is written in terms of exchangeAction.
//
//===----------------------------------------------------------------------===//

#include "runtime/sampling/SampleSignal.h"

namespace loopreport::rt {
namespace {

/// The signals whose handlers `siginterrupt` has told not to restart calls.
std::atomic<uint64_t> Interrupting;

bool isValid(int Signal) { return Signal >= 1 && Signal < NSIG; }

sighandler_t invalid() {
  errno = EINVAL;
  return SIG_ERR;
}

sighandler_t exchangeHandler(int Signal, sighandler_t Handler, int Flags,
                             uint64_t Mask = 0) {
  if (Handler == SIG_ERR)
    return invalid();
  struct sigaction New;
  New.sa_handler = Handler;
  New.sa_flags = Flags;
  New.sa_restorer = nullptr;
  for (unsigned long &Word : New.sa_mask.__val)
    Word = 0;
  New.sa_mask.__val[0] = Mask;
  struct sigaction Old;
  return exchangeAction(Signal, &New, &Old) == 0 ? Old.sa_handler : SIG_ERR;
}

/// The handler stays, and its signal is blocked while it runs.
sighandler_t installAsBsd(int Signal, sighandler_t Handler) {
  if (!isValid(Signal))
    return invalid();
  uint64_t Bit = signalBit(Signal);
  return exchangeHandler(Signal, Handler, Interrupting & Bit ? 0 : SA_RESTART,
                         Bit);
}

/// The handler runs once, and its signal is not blocked.
sighandler_t installAsSystemV(int Signal, sighandler_t Handler) {
  return exchangeHandler(Signal, Handler, SA_RESETHAND | SA_NODEFER);
}

/// SIG_HOLD blocks the signal; any other disposition unblocks it.
sighandler_t installOrHold(int Signal, sighandler_t Disposition) {
  bool Holds = Disposition == SIG_HOLD;
  sighandler_t Previous = SIG_ERR;
  if (!Holds)
    Previous = exchangeHandler(Signal, Disposition, 0);
  else if (struct sigaction Old; exchangeAction(Signal, nullptr, &Old) == 0)
    Previous = Old.sa_handler;
  if (Previous == SIG_ERR)
    return SIG_ERR;
  uint64_t Bit = signalBit(Signal);
  uint64_t Blocked = 0;
  sys(SYS_rt_sigprocmask, Holds ? SIG_BLOCK : SIG_UNBLOCK, &Bit, &Blocked,
      sizeof(Bit));
  return Blocked & Bit ? SIG_HOLD : Previous;
}

int setInterrupting(int Signal, bool Interrupts) {
  struct sigaction Action;
  if (exchangeAction(Signal, nullptr, &Action) != 0)
    return -1;
  if (Interrupts) {
    Interrupting |= signalBit(Signal);
    Action.sa_flags &= ~SA_RESTART;
  } else {
    Interrupting &= ~signalBit(Signal);
    Action.sa_flags |= SA_RESTART;
  }
  return exchangeAction(Signal, &Action, nullptr);
}

} // namespace

void linkSignalFunctions() {}

} // namespace loopreport::rt

using namespace loopreport::rt;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

[[gnu::weak, gnu::visibility("default")]] int
sigaction(int Signal, const struct sigaction *New,
          struct sigaction *Old) noexcept {
  return exchangeAction(Signal, New, Old);
}

[[gnu::weak, gnu::visibility("default")]] sighandler_t
signal(int Signal, sighandler_t Handler) noexcept {
  return installAsBsd(Signal, Handler);
}

[[gnu::weak, gnu::visibility("default")]] sighandler_t
bsd_signal(int Signal, sighandler_t Handler) noexcept {
  return installAsBsd(Signal, Handler);
}

[[gnu::weak, gnu::visibility("default")]] sighandler_t
ssignal(int Signal, sighandler_t Handler) noexcept {
  return installAsBsd(Signal, Handler);
}

[[gnu::weak, gnu::visibility("default")]] sighandler_t
sysv_signal(int Signal, sighandler_t Handler) noexcept {
  return installAsSystemV(Signal, Handler);
}

/// What `signal` becomes in strict ISO C.
[[gnu::weak, gnu::visibility("default")]] sighandler_t
__sysv_signal(int Signal, sighandler_t Handler) noexcept {
  return installAsSystemV(Signal, Handler);
}

[[gnu::weak, gnu::visibility("default")]] sighandler_t
sigset(int Signal, sighandler_t Disposition) noexcept {
  return installOrHold(Signal, Disposition);
}

[[gnu::weak, gnu::visibility("default")]] int sigignore(int Signal) noexcept {
  return exchangeHandler(Signal, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

[[gnu::weak, gnu::visibility("default")]] int
siginterrupt(int Signal, int Interrupts) noexcept {
  return setInterrupting(Signal, Interrupts != 0);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
