// A sandbox refuses clock_gettime, from the start or from some point on. The
// profile opens with its counts, and no time is given.

// RUN: %cc %s -o %t
// RUN: for WHEN in start later; do %run %t $WHEN && %expect || exit; done
// EXPECT: counts("count") == (3, 3 * 41) and run.complete and not run.damage
// EXPECT: run.wall_s is run.cpu_s is summary.unsampled_s is summary.loops_s is None
// EXPECT: loop("count").self_s is None and [x.cpu_s for x in threads] == [None] * len(threads)
// EXPECT: "allow clock_gettime" in failure("samples")
// RUN: loopreport %t.profile --format json > %t.json && %valid report %t.json
// RUN: loopreport %t.profile | grep 'its wall and CPU times are unknown'
// RUN: rm -rf %t.timed && LOOPREPORT_OUTPUT=%t.timed %t timed
// RUN: loopreport compare %t.timed %t.profile > %t.out
// RUN: grep inconclusive %t.out && not grep faster %t.out

#include "Inputs/refuse.h"
#include "Inputs/work.h"
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int Trips = 41;

static void *work(void *Unused) {
  count(Trips);
  for (int I = 0; I < 5000; ++I)
    chew();
  return Unused;
}

int main(int Argc, char **Argv) {
  if (strcmp(Argv[1], "later") == 0)
    burn(0.03);
  if (strcmp(Argv[1], "timed") != 0)
    refuse(SYS_clock_gettime, EPERM);
  if (strcmp(Argv[1], "start") == 0)
    return execl(Argv[0], Argv[0], "again", NULL);
  if (strcmp(Argv[1], "again") == 0)
    return execl(Argv[0], Argv[0], "work", NULL);
  pthread_t Thread;
  pthread_create(&Thread, NULL, work, NULL);
  pthread_join(Thread, NULL);
  if (fork() != 0)
    wait(NULL);
  work(NULL);
}
