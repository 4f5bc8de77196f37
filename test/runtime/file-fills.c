// The profile's file stops growing in mid-run. Counts that would be partial
// sums are unknown, and time with no room is unsampled.

// RUN: %cc %s -o %t
// RUN: %run %t thread 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect LOST
// RUN: %run %t fork 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect LOST
// RUN: %run %t samples 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect UNSAMPLED

// CHECK: loopreport: cannot {{extend|write to}} {{.*}}: File too large
// LOST: counts("count") == (None, None)
// UNSAMPLED: counts("count") == (1, 2) and summary.outside_s < 0.03
// UNSAMPLED: near(summary.unsampled_s + loop("burn").self_s, 0.2)
// UNSAMPLED: summary.unsampled_s > 0.1

#include "Inputs/work.h"
#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ThreadCount = 64 };
static pthread_barrier_t AllStarted;
static volatile int Trips = 3;

static void *idle(void *Unused) {
  pthread_barrier_wait(&AllStarted);
  return NULL;
}

static void *work(void *Unused) {
  count(Trips);
  return idle(Unused);
}

int main(int argc, char **argv) {
  count(argc);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0});
  if (argv[1][0] == 'f') {
    int Status = 0;
    if (fork() == 0)
      count(Trips);
    else
      wait(&Status);
    return Status;
  }

  // These use up the space that the file started with.
  pthread_t Thread;
  pthread_barrier_init(&AllStarted, NULL, ThreadCount + 1);
  for (int I = 0; I < ThreadCount; ++I)
    pthread_create(&Thread, NULL, argv[1][0] == 't' ? work : idle, NULL);
  pthread_barrier_wait(&AllStarted);
  if (argv[1][0] == 's') {
    pthread_barrier_destroy(&AllStarted);
    burn(0.2);
  }
}
