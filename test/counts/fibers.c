// A fiber that moves to another thread counts there, and not in the counters of
// the thread that it left, which that one may be adding to.
//
// DEFINE: %{counters} = %python %S/Inputs/threads-that-counted.py %t.profile
// RUN: %check_loops '-O0 -pthread' '-O2 -pthread' '-O2 -pthread -fPIC' && %{counters} 2
// RUN: %check_loops '-O2 -pthread @neoverse-n1' && %{counters} 2

#include <pthread.h>
#include <ucontext.h>

enum { Fibers = 2 };
static ucontext_t Schedulers[Fibers], Contexts[Fibers];
static char Stacks[Fibers][1 << 16];
static volatile int Rounds = 2000000, Steps = 3;
static volatile long Cells[Fibers][16];

__attribute__((noinline)) static void suspend(int Fiber) {
  swapcontext(&Contexts[Fiber], &Schedulers[Fiber]);
}

static void work(int Fiber) {
  // LOOP: counts == (2, 2 * 2000000)
  for (int Round = 0; Round < Rounds; ++Round) {
    if (Round == 1)
      suspend(Fiber);
    // LOOP: counts == (2 * 2000000, 6 * 2000000)
    for (int Step = 0, Last = Steps; Step < Last; ++Step)
      ++Cells[Fiber][0];
  }
  suspend(Fiber);
}

static void *resume(void *Fiber) {
  swapcontext(&Schedulers[Fiber != 0], &Contexts[Fiber != 0]);
  return 0;
}

static void create(int Fiber) {
  getcontext(&Contexts[Fiber]);
  Contexts[Fiber].uc_stack =
      (stack_t){.ss_sp = Stacks[Fiber], .ss_size = sizeof(Stacks[Fiber])};
  makecontext(&Contexts[Fiber], (void (*)(void))work, 1, Fiber);
  resume(Fiber ? Stacks : 0);
}

int main(void) {
  create(0);
  create(1);
  pthread_t Other;
  pthread_create(&Other, 0, resume, Stacks);
  resume(0);
  return pthread_join(Other, 0);
}
