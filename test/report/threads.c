// A serial loop outranks a parallel one with more coverage, and the thread that
// spins meanwhile is waiting, not working.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -O2 -fopenmp %flags %s -o app
// RUN: env OMP_WAIT_POLICY=active LOOPREPORT_OUTPUT=profile ./app
// RUN: %expect profile 'run.threads == 2' \
// RUN:   '[(row.function, row.threads) for row in loops[:2]] \
// RUN:     == [("serial", 1), ("parallel", 2)]' \
// RUN:   '0.34 < loops[1].self_s < 0.46 and loops[1].max_thread_s < 0.24' \
// RUN:   'summary.wait_s >= 0.8 * summary.categories_s.openmp' \
// RUN:   'summary.outside_s >= summary.wait_s'

#include "Inputs/clock.h"

__attribute__((noinline)) void serial(void) {
  volatile double Value = 1;
  for (int I = 0; I < 100000; ++I)
    Value = Value * 0.5 + 1;
}

__attribute__((noinline)) void parallel(void) {
  volatile double Value = 1;
  for (int I = 0; I < 100000; ++I)
    Value = Value * 0.25 + 1;
}

static void repeat(void (*Work)(void), double Seconds) {
  double End = cpuSeconds() + Seconds;
  while (cpuSeconds() < End)
    Work();
}

int main(void) {
#pragma omp parallel num_threads(2)
  repeat(parallel, 0.2);
  repeat(serial, 0.3);
  return 0;
}
