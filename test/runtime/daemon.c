// The program changes directory, closes every descriptor and reuses their
// numbers. The profile grows where it started, and nothing else is written.

// RUN: rm -rf %t.dir %t.profile && mkdir -p %t.dir/elsewhere && cd %t.dir
// RUN: %cc %s -o %t && LOOPREPORT_OUTPUT=relative %t
// RUN: test "$(ls elsewhere)" = own && test ! -s elsewhere/own
// RUN: mv relative %t.profile && %expect
// EXPECT: counts("count") == (100, 100 * 41) and run.complete

#include "Inputs/work.h"
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { ThreadCount = 100 };
static pthread_barrier_t AllStarted;
static volatile int Trips = 41;

static void *work(void *Unused) {
  count(Trips);
  pthread_barrier_wait(&AllStarted);
  return NULL;
}

int main(void) {
  assert(chdir("elsewhere") == 0);
  for (int Fd = 0; Fd < 1024; ++Fd)
    close(Fd);
  for (int Fd = 0; Fd < 16; ++Fd)
    assert(open("own", O_RDWR | O_CREAT, 0644) == Fd);

  pthread_t Thread;
  pthread_barrier_init(&AllStarted, NULL, ThreadCount + 1);
  for (int I = 0; I < ThreadCount; ++I)
    assert(pthread_create(&Thread, NULL, work, NULL) == 0);
  pthread_barrier_wait(&AllStarted);
}
