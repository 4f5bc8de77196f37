// The disk is full from the start, or fills in mid-run. The program has the
// kernel refuse its own requests for space, since a small file system would
// take root.

// RUN: %cc %s -o %t && clang -O2 %s -o %t.plain
// RUN: %run %t.plain %t 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: test -z "$(ls %t.profile)"
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect
// Five forked children find it full, and one of them says so.
// RUN: %run %t fork 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect
// CHECK: loopreport: cannot {{write to|extend}} {{.*}}: No space left on device
// CHECK: done
// EXPECT: counts("count") == (None, None) and failure("counters")

#include "Inputs/refuse.h"
#include "Inputs/work.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Threads = 64 };
static pthread_barrier_t All;
static volatile int Trips = 41;

static void *work(void *Unused) {
  count(Trips);
  pthread_barrier_wait(&All);
  return NULL;
}

int main(int Argc, char **Argv) {
  refuse(SYS_fallocate, ENOSPC);
  if (Argc > 1 && strcmp(Argv[1], "fork") == 0) {
    for (int I = 0; I < 5 && fork() != 0; ++I)
      wait(NULL);
    count(Trips);
    return puts("done") < 0;
  }
  if (Argc > 1)
    return execv(Argv[1], Argv + 1);
  pthread_t Thread;
  pthread_barrier_init(&All, NULL, Threads + 1);
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Thread, NULL, work, NULL);
  work(NULL);
  puts("done");
}
