// Samples are taken on a nearly full thread stack, an alternate signal stack
// and a coroutine's stack. A signal handler's time is part of the total of the
// loop that it interrupted.

// RUN: %cc %s -o %t -Wl,-z,now && %run %t && %expect
// RUN: %cc %s -o %t -static && %run %t && %expect
// EXPECT: near(loop("burn").self_s, 3 * 0.1)
// EXPECT: near(loop("interrupted").total_s, 0.1)

#define _GNU_SOURCE
#include "Inputs/work.h"
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

enum { ThreadStack = 32 * 1024 };
static char OtherStack[64 * 1024];

static void work(void) { burn(0.1); }

/// Leaves 1 KiB of the stack that the program asked for.
static void *fillStack(void *Unused) {
  pthread_attr_t Attributes;
  char *Lowest;
  size_t Size;
  pthread_getattr_np(pthread_self(), &Attributes);
  pthread_attr_getstack(&Attributes, (void **)&Lowest, &Size);
  size_t Used = Lowest + Size - (char *)__builtin_frame_address(0);
  burn(0);
  char *Filler = alloca(ThreadStack - Used - 1024);
  work();
  __asm__ volatile("" : : "r"(Filler));
  return NULL;
}

static void onSignal(int Signal) { work(); }

SEPARATE void interrupted(int Times) {
  for (int I = 0; I < Times; ++I)
    raise(SIGUSR1);
}

int main(int argc, char **argv) {
  pthread_attr_t Small;
  pthread_t Thread;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, ThreadStack);
  assert(pthread_create(&Thread, &Small, fillStack, NULL) == 0);
  pthread_join(Thread, NULL);

  stack_t Stack = {.ss_sp = OtherStack, .ss_size = sizeof(OtherStack)};
  sigaltstack(&Stack, NULL);
  struct sigaction Action = {.sa_handler = onSignal, .sa_flags = SA_ONSTACK};
  sigaction(SIGUSR1, &Action, NULL);
  interrupted(argc);

  ucontext_t Main, Coroutine;
  getcontext(&Coroutine);
  Coroutine.uc_stack = Stack;
  Coroutine.uc_link = &Main;
  makecontext(&Coroutine, work, 0);
  swapcontext(&Main, &Coroutine);
}
