// A program's own spin barrier is waiting, in any compiler's build.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{check} = %expect profile 'loop(33).self_s == 0 and not loop(33).findings' \
// DEFINE:   'loop(38).wait_s == summary.wait_s > 0.05' \
// DEFINE:   'summary.outside_s >= summary.wait_s and loops[0] is loop(23)' \
// DEFINE:   '[row.wait_s == summary.wait_s for row in threads] == [False, True]'
// RUN: clang -O2 %flags %s -o app && env LOOPREPORT_OUTPUT=profile ./app && %{check}
// RUN: loopreport profile --loop spinning.c:33 | grep 'spin loop'
// RUN: rm -r profile && gcc -O2 -g %s -o app && loopreport run -o profile ./app && %{check}

#include "Inputs/clock.h"

#include <immintrin.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int Round;
static volatile int Rounds = 3;

__attribute__((noinline)) static void work(void) {
  volatile double Value = 1;
  for (int I = 0; I < 100000; ++I)
    Value = Value * 0.5 + 1;
}

static void workFor(double Seconds) {
  for (double End = cpuSeconds() + Seconds; cpuSeconds() < End;)
    work();
}

__attribute__((noinline)) static void await(int Wanted) {
  while (atomic_load(&Round) < Wanted)
    _mm_pause();
}

static void *follow(void *Unused) {
  for (int Next = 1; Next <= Rounds; ++Next)
    await(Next);
  return Unused;
}

int main(void) {
  pthread_t Follower;
  pthread_create(&Follower, 0, follow, 0);
  for (int Next = 1; Next <= Rounds; ++Next) {
    workFor(0.1);
    atomic_store(&Round, Next);
  }
  return pthread_join(Follower, 0);
}
