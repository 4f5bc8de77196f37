//===- work.h - Known amounts of work -----------------------------*- C -*-===//
//
// Tests work until the thread's CPU clock has advanced by a set time, so what
// they expect does not depend on the machine's speed or load.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TEST_RUNTIME_INPUTS_WORK_H
#define LOOPREPORT_TEST_RUNTIME_INPUTS_WORK_H

#include <assert.h>
#include <time.h>

#define SEPARATE __attribute__((noinline, unused)) static

SEPARATE double seconds(clockid_t Clock) {
  struct timespec Now;
  clock_gettime(Clock, &Now);
  return Now.tv_sec + Now.tv_nsec * 1e-9;
}

SEPARATE double cpuSeconds() { return seconds(CLOCK_THREAD_CPUTIME_ID); }

/// Whether the CPU clock is short of End. It is read only when it may have got
/// there: on a busy machine, each reading invites the scheduler to switch away
/// between ticks, and a thread that never meets a tick is never sampled.
SEPARATE int before(double End) {
  static __thread double NextReading;
  double Now = seconds(CLOCK_MONOTONIC);
  if (Now < NextReading)
    return 1;
  double Left = End - cpuSeconds();
  NextReading = Now + Left;
  return Left > 0;
}

/// Takes some microseconds, in no loop that the compiler can see.
SEPARATE void chew() {
  long Value = 3;
  __asm__ volatile(".rept 4000; imul %0, %0; .endr" : "+r"(Value));
}

/// One entry and N iterations.
SEPARATE void count(int N) {
  volatile int Sink;
  for (int I = 0; I < N; ++I)
    Sink = I;
  (void)Sink;
}

/// One loop, which takes this much CPU time.
SEPARATE void burn(double Seconds) {
  for (double End = cpuSeconds() + Seconds; before(End);)
    chew();
}

#endif // LOOPREPORT_TEST_RUNTIME_INPUTS_WORK_H
