// Loops count before every constructor, in a signal handler that is a thread's
// first instrumented code, and after every exit handler.

// RUN: %cc %s -o %t && %run %t && %expect
// RUN: %cc %s -o %t -static && %run %t && %expect
// EXPECT: counts("count") == (6, 3 * 111111) and run.complete

#include "Inputs/work.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static volatile int Three = 3;

static void first(void) { count(Three); }
__attribute__((section(".preinit_array"),
               used)) static void (*First)(void) = first;

__attribute__((constructor(101))) static void early(void) { count(Three * 10); }
static void onSignal(int Signal) { count(Three * 100); }
static void onExit(void) { count(Three * 1000); }
__attribute__((destructor)) static void late(void) { count(Three * 10000); }
__attribute__((destructor(101))) static void last(void) {
  count(Three * 100000);
}

static void *signalled(void *Unused) {
  raise(SIGUSR1);
  return NULL;
}

int main(void) {
  atexit(onExit);
  signal(SIGUSR1, onSignal);
  pthread_t Thread;
  pthread_create(&Thread, NULL, signalled, NULL);
  pthread_join(Thread, NULL);
}
