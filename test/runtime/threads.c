// Every thread is counted and sampled: POSIX and C11 threads, one that is still
// alive at exit, and code that runs in a thread's last destructor.

// RUN: %cc %s -o %t && %run %t && %expect EXPECT COUNTS
// RUN: %cc %s -o %t -static && %run %t && %expect EXPECT COUNTS
// RUN: clang -O2 $(loopreport flags --no-counters) %s -o %t
// RUN: %run %t && %expect EXPECT NONE

// EXPECT: near(loop("burn").self_s, 0.2 + 0.1 + 0.1)
// EXPECT: near(loop("burn").max_thread_s, 0.2) and run.complete
// COUNTS: counts("count") == (3 + 4, 1001 + 20003 + 300007 + 4 * 13)
// NONE: counts("count") == (None, None)

#include "Inputs/work.h"
#include <pthread.h>
#include <threads.h>
#include <unistd.h>

static pthread_barrier_t AllDone;
static pthread_key_t Key;
static volatile int One = 1;

// glibc gives up after four rounds of destructors.
static void destroy(void *Value) {
  count(13 * One);
  pthread_setspecific(Key, Value);
}

static void *posix(void *Result) {
  count(1001 * One);
  burn(0.2);
  pthread_setspecific(Key, &Key);
  pthread_barrier_wait(&AllDone);
  return Result;
}

static int standard(void *Unused) {
  count(20003 * One);
  burn(0.1);
  pthread_barrier_wait(&AllDone);
  return -42;
}

static void *lingering(void *Unused) {
  count(300007 * One);
  burn(0.1);
  pthread_barrier_wait(&AllDone);
  pause();
  return NULL;
}

int main(void) {
  pthread_barrier_init(&AllDone, NULL, 4);
  pthread_key_create(&Key, destroy);
  pthread_t Posix, Lingering;
  thrd_t Standard;
  assert(pthread_create(&Posix, NULL, posix, &AllDone) == 0);
  assert(thrd_create(&Standard, standard, NULL) == thrd_success);
  assert(pthread_create(&Lingering, NULL, lingering, NULL) == 0);
  pthread_barrier_wait(&AllDone);

  void *Pointer;
  int Number;
  assert(pthread_join(Posix, &Pointer) == 0 && Pointer == &AllDone);
  assert(thrd_join(Standard, &Number) == thrd_success && Number == -42);
}
