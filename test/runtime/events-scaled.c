// Events that count for only part of the time. An event that is tied to one CPU
// does so in the real kernel, as the program moves between two.

// RUN: %cc %s -o %t
// RUN: clang -O2 -shared -fPIC %inputs/mock-papi.c -o %t.so

// Multiplexed, the mock counts cycles on the first CPU and instructions on the
// second, and scales its totals as PAPI does. Small loops after a long one get
// the 3 cycles and 6 instructions of each nanosecond.
// RUN: %run LOOPREPORT_PAPI=%t.so \
// RUN:   LOOPREPORT_COUNTERS=PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L1_DCA,PAPI_L1_DCM,PAPI_FLOPS \
// RUN:   %t alternate 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect SCALED
// CHECK: loopreport: cannot count events: PAPI_FLOPS (it is no sum of native events
// SCALED: run.multiplexed and "not available: PAPI_FLOPS" in failure("hardware-counters")
// SCALED: all(abs(x.counter_ratios.ipc - 2) < 0.02 for x in [summary, loop("small"), loop("burn")])
// SCALED: abs(loop("small").counter_ratios.l1_miss_pct - 7.5) < 0.1
// SCALED: abs(event(summary, "PAPI_TOT_CYC") / 3e9 / run.cpu_s - 1) < 0.5

// As on a hybrid CPU, a real PAPI's event stands still on the second CPU. It is
// known for the loop on the first alone.
// RUN: clang -O2 -shared -fPIC %inputs/any-pmu.c -o %t.pmu.so
// RUN: read FIRST SECOND < <(LOOPREPORT_OUTPUT=%t.profile %t cpus)
// DEFINE: %{real} = %run LD_PRELOAD=%t.pmu.so LOOPREPORT_PAPI=%papi LOOPREPORT_COUNTERS
// RUN: %{real}=perf::TASK-CLOCK:cpu=$FIRST %t apart && %expect APART
// APART: [x > 0.7 * 0.1e9 for x in vars(loop("small").counters).values()] == [True]
// APART: list(vars(loop("burn").counters).values()) == list(vars(summary.counters).values()) == [None]
// APART: "on only some CPUs" in failure("hardware-counters") and not run.multiplexed

// A real PAPI multiplexes events of two CPUs, which cannot form one group.
// RUN: %{real}=perf::TASK-CLOCK:cpu=$FIRST,perf::TASK-CLOCK:cpu=$SECOND %t alternate && %expect REAL
// REAL: run.multiplexed and abs((x := list(vars(loop("small").counters).values()))[0] / x[1] - 1) < 0.01

#define _GNU_SOURCE
#include "Inputs/work.h"
#include <sched.h>
#include <stdio.h>
#include <string.h>

static int Cpus[2];

static void moveTo(int Cpu) {
  cpu_set_t Set;
  CPU_ZERO(&Set);
  CPU_SET(Cpu, &Set);
  assert(sched_setaffinity(0, sizeof(Set), &Set) == 0);
}

SEPARATE void small(double Seconds) {
  for (double End = cpuSeconds() + Seconds; before(End);)
    chew();
  __asm__ volatile("nop");
}

int main(int Argc, char **Argv) {
  cpu_set_t Allowed;
  sched_getaffinity(0, sizeof(Allowed), &Allowed);
  assert(CPU_COUNT(&Allowed) >= 2);
  for (int Cpu = 0, Found = 0; Found < 2; ++Cpu)
    if (CPU_ISSET(Cpu, &Allowed))
      Cpus[Found++] = Cpu;

  if (strcmp(Argv[1], "cpus") == 0)
    printf("%d %d\n", Cpus[0], Cpus[1]);
  if (strcmp(Argv[1], "alternate") == 0)
    for (int Turn = 0; Turn < 6; ++Turn) {
      moveTo(Cpus[Turn % 2]);
      burn(Turn == 0 ? 0.4 : 0.02);
      small(0.015);
    }
  if (strcmp(Argv[1], "apart") == 0) {
    moveTo(Cpus[0]);
    burn(0.03);
    small(0.1);
    burn(0.03);
    moveTo(Cpus[1]);
    burn(0.1);
  }
}
