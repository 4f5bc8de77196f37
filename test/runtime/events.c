// With a real PAPI, a loop that touches N fresh pages gets N page faults, and
// its neighbour almost none: in the first thread, another, and a forked child.
// `scripts/install-packages papi` installs it.

// DEFINE: %{papi} = LOOPREPORT_PAPI=%papi
// DEFINE: %{events} = perf::PAGE-FAULTS,perf::TASK-CLOCK
// RUN: ls %papi && %cc %s -o %t
// RUN: llvm-readelf --needed-libs %t | not grep libpapi
// RUN: %run %{papi} LOOPREPORT_COUNTERS=%{events} %t 2>&1 | count 0
// RUN: %expect
// EXPECT: failure("hardware-counters") is None and run.processes == 2
// EXPECT: abs(event(loop("touch"), "perf::PAGE-FAULTS") / 180000 - 1) < 0.05
// EXPECT: event(loop("burn"), "perf::PAGE-FAULTS") < 0.03 * 180000
// EXPECT: 180000 <= event(summary, "perf::PAGE-FAULTS") < 181000
// EXPECT: event(loop("burn"), "perf::TASK-CLOCK") > 0.8e9 * 3 * 0.1
// EXPECT: [60000 <= event(x, "perf::PAGE-FAULTS") < 60500 for x in threads] == [True] * 3
// EXPECT: sorted(event(x, "perf::PAGE-FAULTS") // 60000 for x in ranks) == [1, 2]
// EXPECT: loop("touch").counters_mixed is False

// RUN: %{papi} loopreport counters | FileCheck %s --check-prefix=LIST
// LIST: PAPI 7.{{[0-9]+}} counts {{[1-9][0-9]*}} of {{[0-9,]+}} events tried
// LIST: perf::PAGE-FAULTS {{(1[6-9]|[2-9][0-9])$}}
// RUN: %{papi} loopreport counters %{events} | grep 'counts 2 of 2'
// RUN: %{papi} not loopreport counters NO_SUCH | grep 'Not counted: NO_SUCH'

#include "Inputs/pages.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *both(void *Unused) {
  touch(60000);
  burn(0.1);
  return NULL;
}

int main(void) {
  pthread_t Other;
  pthread_create(&Other, NULL, both, NULL);
  pthread_join(Other, NULL);
  // The child must neither stop nor add to its parent's counters.
  int Status = 0;
  if (fork() != 0)
    assert(wait(&Status) > 0 && Status == 0);
  both(NULL);
}
