// A coroutine is resumed on another thread in the middle of a loop, after the
// thread whose counters it was using has ended.

// RUN: %cc %s -o %t && %run %t && %expect
// EXPECT: counts("coroutine") == (1, 9)

#include "Inputs/work.h"
#include <pthread.h>
#include <ucontext.h>

static ucontext_t Caller, Coroutine;
static char Stack[64 * 1024];
static volatile int Trips = 9, Done;

SEPARATE void coroutine(void) {
  for (int I = 0, N = Trips; I < N; ++I)
    swapcontext(&Coroutine, &Caller);
  Done = 1;
}

static void *resume(void *Unused) {
  swapcontext(&Caller, &Coroutine);
  return NULL;
}

int main(void) {
  getcontext(&Coroutine);
  Coroutine.uc_stack = (stack_t){.ss_sp = Stack, .ss_size = sizeof(Stack)};
  Coroutine.uc_link = &Caller;
  makecontext(&Coroutine, coroutine, 0);
  while (!Done) {
    pthread_t Thread;
    assert(pthread_create(&Thread, NULL, resume, NULL) == 0);
    pthread_join(Thread, NULL);
  }
}
