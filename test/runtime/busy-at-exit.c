// Threads that are counting and being created while the process exits do not
// spoil the file's checksum.

// RUN: %cc %s -o %t && rm -rf %t.profile
// RUN: for I in $(seq 20); do LOOPREPORT_OUTPUT=%t.profile %t; done
// RUN: %expect
// EXPECT: run.processes == 20 and run.complete

#include "Inputs/work.h"
#include <pthread.h>
#include <unistd.h>

static volatile int Trips = 5;

static void *work(void *Unused) {
  pthread_t Next;
  usleep(500);
  pthread_create(&Next, NULL, work, NULL);
  for (;;)
    count(Trips);
}

int main(void) {
  pthread_t First;
  pthread_create(&First, NULL, work, NULL);
  usleep(5000);
}
