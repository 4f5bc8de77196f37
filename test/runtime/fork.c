// Forked children get their own counters and samples, even in the middle of an
// instrumented function and with other threads alive. Nothing counts twice, and
// children that only run another program leave the profile complete.

// RUN: %cc %s -o %t && %run %t && %expect
// RUN: %cc %s -o %t -static && %run %t && %expect

// EXPECT: run.processes == 3 and run.complete
// EXPECT: counts("count") == (3, 1009 + 20011 + 300017)
// EXPECT: near(loop("burn").self_s, 4 * 0.1) and near(run.cpu_s, 4 * 0.1)
// EXPECT: {x.iterations for x in loops if x.function == "split"} == {7, 21}

#include "Inputs/work.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int One = 1;
static volatile int Sink;
static pthread_barrier_t Ready;

static void *other(void *Unused) {
  count(1009 * One);
  burn(0.1);
  pthread_barrier_wait(&Ready);
  pause();
  return NULL;
}

/// Returns in three processes, with each one's generation.
SEPARATE int split(int N) {
  for (int I = 0; I < N; ++I)
    Sink = I;
  int Generation = fork() != 0 ? 0 : fork() != 0 ? 1 : 2;
  for (int I = 0; I < N; ++I)
    Sink = I;
  return Generation;
}

static void reap(void) {
  int Status;
  assert(wait(&Status) > 0 && Status == 0);
}

int main(void) {
  pthread_t Other;
  pthread_barrier_init(&Ready, NULL, 2);
  pthread_create(&Other, NULL, other, NULL);
  pthread_barrier_wait(&Ready);
  count(20011 * One);
  burn(0.1);

  int Generation = split(7 * One);
  if (Generation != 0)
    burn(0.1);
  if (Generation == 2)
    count(300017 * One);
  else
    reap();
  if (Generation != 0)
    return 0;

  // NOLINTBEGIN(bugprone-command-processor)
  assert(system("exit 3") == 3 << 8);
  assert(pclose(popen("true", "r")) == 0);
  // NOLINTEND(bugprone-command-processor)
  if (fork() == 0)
    execlp("true", "true", NULL);
  reap();
}
