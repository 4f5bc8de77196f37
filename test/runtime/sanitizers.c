// Sanitized programs start, are counted and sampled, and report nothing.

// RUN: for KIND in address,undefined thread; do \
// RUN:   %cc -fsanitize=$KIND %s -o %t && %run %t 2> %t.stderr \
// RUN:   && test ! -s %t.stderr && %expect || exit 1; done

// EXPECT: counts("count") == (3, 3 * 1019) and run.processes == 2
// EXPECT: near(loop("burn").self_s, 3 * 0.1)

#include "Inputs/work.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int Trips = 1019;

static void *work(void *Unused) {
  count(Trips);
  burn(0.1);
  return NULL;
}

int main(void) {
  pthread_t Threads[2];
  pthread_create(&Threads[0], NULL, work, NULL);
  pthread_create(&Threads[1], NULL, work, NULL);
  pthread_join(Threads[0], NULL);
  pthread_join(Threads[1], NULL);

  int Status = 0;
  if (fork() == 0)
    work(NULL);
  else
    wait(&Status);
  return Status;
}
