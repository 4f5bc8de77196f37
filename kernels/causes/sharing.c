//===- sharing.c - Two threads that count events --------------------------===//
//
// With -DSAME they add to one counter, which is true sharing, and otherwise to
// neighbours, which is false sharing. In the twin each has lines of its own.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { Apart = 32, Events = 100000, Rounds = 400 };
static _Alignas(256) atomic_long Tallies[2 * Apart];
static int IsFixed;

KERNEL void slow(atomic_long *Tally, long N) {
  for (long I = 0; I < N; ++I)
    atomic_fetch_add_explicit(Tally, 1, memory_order_relaxed);
}

KERNEL void fixed(atomic_long *Tally, long N) {
  for (long I = 0; I < N; ++I)
    atomic_fetch_add_explicit(Tally, 1, memory_order_relaxed);
}

/// Threads that share a CPU do not contend, so each keeps every other one.
static void takeOwnCpus(long Thread) {
  cpu_set_t Cpus;
  sched_getaffinity(0, sizeof(Cpus), &Cpus);
  for (int Cpu = 0, Seen = 0; Cpu < CPU_SETSIZE; ++Cpu)
    if (CPU_ISSET(Cpu, &Cpus) && Seen++ % 2 != Thread)
      CPU_CLR(Cpu, &Cpus);
  sched_setaffinity(0, sizeof(Cpus), &Cpus);
}

static void *work(void *Second) {
  long Thread = Second != NULL;
  takeOwnCpus(Thread);
#ifdef SAME
  atomic_long *Shared = Tallies;
#else
  atomic_long *Shared = Tallies + Thread;
#endif
  for (int Round = 0; Round < (IsFixed ? 4 : 1) * Rounds; ++Round)
    if (IsFixed)
      fixed(Tallies + (Thread * Apart), atRunTime(Events));
    else
      slow(Shared, atRunTime(Events));
  return NULL;
}

int main(int Count, char **Words) {
  IsFixed = Count > 1;
  pthread_t Second;
  if (pthread_create(&Second, NULL, work, (void *)Words) != 0)
    return 1;
  work(NULL);
  pthread_join(Second, NULL);
  checkSame((double)(Tallies[0] + Tallies[1] + Tallies[Apart]),
            2.0 * (IsFixed ? 4 : 1) * Rounds * Events);
}
