// 20,000 threads, four at a time, are counted exactly and leave little behind.

// RUN: %cc %s -o %t && %run %t 2>&1 | count 0
// RUN: %expect
// RUN: test $(cat %t.profile/*.process | wc -c) -lt 1000000
// EXPECT: counts("count") == (20000, 20000 * 37)

#include "Inputs/work.h"
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

static volatile int Trips = 37;

static void *work(void *Unused) {
  count(Trips);
  return NULL;
}

int main(void) {
  // Each timer takes one of these, and a failure would warn.
  struct rlimit Limit = {2000, 2000};
  setrlimit(RLIMIT_SIGPENDING, &Limit);
  int FirstFree = open("/dev/null", O_RDONLY);
  close(FirstFree);

  for (int Round = 0; Round < 5000; ++Round) {
    pthread_t Threads[4];
    for (int I = 0; I < 4; ++I)
      assert(pthread_create(&Threads[I], NULL, work, NULL) == 0);
    for (int I = 0; I < 4; ++I)
      pthread_join(Threads[I], NULL);
  }

  assert(open("/dev/null", O_RDONLY) == FirstFree);
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  assert(Usage.ru_maxrss < 64 * 1024);
}
