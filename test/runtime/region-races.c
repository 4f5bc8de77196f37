// Several threads open and close the region while others start, end and fork,
// all with PAPI counting. Nothing hangs, and the last region is exact.

// RUN: %cc %s -o %t
// RUN: %run LOOPREPORT_PAPI=%papi LOOPREPORT_COUNTERS=perf::TASK-CLOCK %t && %expect
// RUN: %cc %s -o %t -fsanitize=thread && %run LOOPREPORT_START=0.01 %t && %expect
// RUN: %run LOOPREPORT_START=100 %t 2>&1 | grep "ignoring LOOPREPORT_START"
// EXPECT: counts("count") == (1, 1009) and run.complete and run.processes == 6

#include "../../runtime/include/loopreport.h"
#include "Inputs/work.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int One = 1;
static atomic_int Done;

static void *toggle(void *Unused) {
  while (!Done) {
    loopreport_start();
    burn(0.0002);
    loopreport_stop();
  }
  return NULL;
}

static void *brief(void *Unused) {
  burn(0.002);
  return NULL;
}

int main(void) {
  pthread_t Togglers[2];
  for (int I = 0; I < 2; ++I)
    pthread_create(&Togglers[I], NULL, toggle, NULL);
  for (int I = 0; I < 15; ++I) {
    pthread_t Thread;
    int Status = 0;
    pthread_create(&Thread, NULL, brief, NULL);
    if (I % 3 == 0 && fork() == 0) {
      loopreport_start();
      loopreport_stop();
      exit(0);
    }
    assert(I % 3 != 0 || (wait(&Status) > 0 && Status == 0));
    pthread_join(Thread, NULL);
  }
  Done = 1;
  for (int I = 0; I < 2; ++I)
    pthread_join(Togglers[I], NULL);
  count(7 * One);
  loopreport_start();
  count(1009 * One);
}
