//===- scripted.c - A kernel that does as it is told ----------------------===//
//
// Each step waits for WAIT microseconds. It adds a line with WAIT and its CPUs to
// the file `launches`. FAULT picks a way to fail.
//
//===----------------------------------------------------------------------===//

#include "marta_wrapper.h"

#include <signal.h>
#include <unistd.h>

#ifndef WAIT
#define WAIT 1
#endif
#ifndef FAULT
#define FAULT 0
#endif
#if FAULT == 1
#error "planted"
#endif

static double microseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return (Now.tv_sec * 1e6) + (Now.tv_nsec / 1e3);
}

static void step(void) {
  for (double End = microseconds() + WAIT; microseconds() < End;) {
  }
}

MARTA_BENCHMARK_BEGIN(0);
cpu_set_t Cpus;
sched_getaffinity(0, sizeof(Cpus), &Cpus);
FILE *Log = fopen("launches", "a");
fprintf(Log, "%d %d %s\n", WAIT, CPU_COUNT(&Cpus),
        getenv("GREETING") ? getenv("GREETING") : "-");
fclose(Log);
if (FAULT == 2)
  raise(SIGSEGV);
if (FAULT == 3)
  pause();
if (FAULT == 4)
  return 0;
PROFILE_FUNCTION(step());
if (FAULT == 5) {
  fputs("the answer is wrong\n", stderr);
  return 3;
}
MARTA_BENCHMARK_END;
