// The program's handlers see its own signals and no others, even for the signal
// that sampling uses, and sampling goes on.

// RUN: %cc %s -o %t && %run %t && %expect
// RUN: %cc %s -o %t -static && %run %t && %expect
// EXPECT: near(loop("burn").self_s, 3 * 0.1)

#include "Inputs/work.h"
#include <signal.h>
#include <sys/time.h>

static volatile int Ticks, Strangers, Urgent;

static void onProfile(int Signal, siginfo_t *Info, void *Context) {
  if (Info->si_code == SI_KERNEL)
    ++Ticks;
  else
    ++Strangers;
}

static void onUrgent(int Signal) {
  sigset_t Mask;
  sigprocmask(SIG_BLOCK, NULL, &Mask);
  assert(sigismember(&Mask, SIGURG) && !sigismember(&Mask, SIGTERM));
  ++Urgent;
}

int main(void) {
  struct sigaction Action = {.sa_sigaction = onProfile, .sa_flags = SA_SIGINFO};
  sigaction(SIGPROF, &Action, NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
  burn(0.1);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
  assert(Strangers == 0 && Ticks > 0);

  assert(signal(SIGURG, onUrgent) == SIG_DFL);
  burn(0.1);
  raise(SIGURG);
  assert(Urgent == 1);

  sigaction(SIGURG, &(struct sigaction){.sa_handler = SIG_DFL}, &Action);
  assert(Action.sa_handler == onUrgent);
  burn(0.1);
  raise(SIGURG);
  assert(Urgent == 1);
}
