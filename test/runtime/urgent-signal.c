// However the program installs a handler for SIGURG, it prints what its plain
// build prints, and sampling goes on.

// DEFINE: %{quiet} = -Wno-deprecated-declarations
// RUN: clang -O2 %{quiet} %s -o %t.plain && %t.plain > %t.expected
// RUN: FileCheck %s < %t.expected
// CHECK: blocked in this thread: 5
// CHECK: blocked in an older thread: 5
// CHECK: __sysv_signal: 1 of 2
// CHECK: bsd_signal: 2 of 2
// CHECK: every signal: 0 strays, 0 lost
// RUN: for LINK in -pie -static; do %cc %{quiet} $LINK %s -o %t; \
// RUN:   %run %t | diff %t.expected - && %expect || exit; done
// EXPECT: loop("burn").self_s > 0.7 * (10 * 0.015 + 0.03 + 8 * 0.02)
// EXPECT: "handles SIGURG" in failure("sample-timing")

// The real-time signal that sampling moves to still kills.
// RUN: %run not --crash %t die
// One that is pending from a timer does not survive exec.
// RUN: %run %t exec %t.plain

#define _GNU_SOURCE
#include "Inputs/work.h"
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

sighandler_t bsd_signal(int, sighandler_t); // NOLINT

static volatile int Calls[NSIG];
static pthread_barrier_t Installed;

static void onSignal(int Signal) { ++Calls[Signal]; }

static int takeCalls(int Signal) {
  int Count = Calls[Signal];
  Calls[Signal] = 0;
  return Count;
}

static void raiseWhileBlocked(const char *Where) {
  sigset_t Urgent;
  sigemptyset(&Urgent);
  sigaddset(&Urgent, SIGURG);
  for (int I = 0; I < 5; ++I) {
    pthread_sigmask(SIG_BLOCK, &Urgent, NULL);
    burn(0.015);
    raise(SIGURG);
    pthread_sigmask(SIG_UNBLOCK, &Urgent, NULL);
  }
  printf("blocked in %s: %d\n", Where, takeCalls(SIGURG));
}

static void *older(void *Unused) {
  pthread_barrier_wait(&Installed);
  pthread_barrier_wait(&Installed);
  burn(0.03);
  raiseWhileBlocked("an older thread");
  return Unused;
}

static void exercise(const char *Name, sighandler_t Previous) {
  struct sigaction Now;
  sigaction(SIGURG, NULL, &Now);
  burn(0.02);
  int Strays = takeCalls(SIGURG);
  raise(SIGURG);
  raise(SIGURG);
  printf("%s: %d of 2, %d strays, was %d, flags %x, masked %d\n", Name,
         takeCalls(SIGURG), Strays,
         Previous == onSignal ? -1 : (int)(long)Previous,
         Now.sa_flags & (SA_RESTART | SA_RESETHAND | SA_NODEFER),
         sigismember(&Now.sa_mask, SIGURG));
}

static void handleEverySignal(void) {
  sigset_t All;
  sigfillset(&All);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (signal(Signal, onSignal) == SIG_ERR)
      sigdelset(&All, Signal);
  // A signal to stop and one to go on cancel each other.
  sigdelset(&All, SIGCONT);
  sigprocmask(SIG_BLOCK, &All, NULL);
  burn(0.02);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (sigismember(&All, Signal))
      raise(Signal);
  sigprocmask(SIG_UNBLOCK, &All, NULL);
  int Strays = 0;
  int Lost = 0;
  for (int Signal = 1; Signal < NSIG; ++Signal) {
    Strays += Calls[Signal] > sigismember(&All, Signal);
    Lost += Calls[Signal] < sigismember(&All, Signal);
  }
  printf("every signal: %d strays, %d lost\n", Strays, Lost);
}

int main(int Argc, char **Argv) {
  sigset_t All;
  sigfillset(&All);
  if (Argc == 4)
    return sigprocmask(SIG_UNBLOCK, &All, NULL);
  pthread_t Thread;
  pthread_barrier_init(&Installed, NULL, 2);
  pthread_create(&Thread, NULL, older, NULL);
  pthread_barrier_wait(&Installed);
  signal(SIGURG, onSignal);
  if (Argc == 2)
    return raise(57);
  if (Argc == 3) {
    sigprocmask(SIG_BLOCK, &All, NULL);
    burn(0.03);
    return execl(Argv[2], Argv[2], "unblock", "all", "signals", NULL);
  }
  raiseWhileBlocked("this thread");
  pthread_barrier_wait(&Installed);
  pthread_join(Thread, NULL);

  exercise("__sysv_signal", __sysv_signal(SIGURG, onSignal));
  exercise("sysv_signal", sysv_signal(SIGURG, onSignal));
  exercise("bsd_signal", bsd_signal(SIGURG, onSignal));
  siginterrupt(SIGURG, 1);
  exercise("ssignal", ssignal(SIGURG, onSignal));
  exercise("SIG_HOLD", sigset(SIGURG, SIG_HOLD));
  exercise("sigset", sigset(SIGURG, onSignal));
  struct sigaction Once = {.sa_handler = onSignal, .sa_flags = SA_RESETHAND};
  sigaction(SIGURG, &Once, &Once);
  exercise("SA_RESETHAND", Once.sa_handler);
  exercise("sigignore", sigignore(SIGURG) ? SIG_ERR : NULL);
  handleEverySignal();
}
