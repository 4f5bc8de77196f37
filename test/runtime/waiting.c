// Sampling interrupts no waiting, and neither it nor a thread's first count
// changes errno. Waiting is wall time, not CPU time.

// RUN: %cc %s -o %t && %run %t && %expect
// EXPECT: near(loop("burn").self_s, 100 * 0.003) and run.wall_s > 0.3 + 0.2
// EXPECT: near(run.cpu_s, 100 * 0.003)

#include "Inputs/work.h"
#include <errno.h>
#include <poll.h>

SEPARATE void alternate(int Rounds) {
  for (int I = 0; I < Rounds; ++I) {
    burn(0.003);
    assert(errno == EDOM);
    assert(poll(NULL, 0, 1) == 0);
    assert(nanosleep(&(struct timespec){0, 1000000}, NULL) == 0);
  }
}

int main(int argc, char **argv) {
  assert(errno == 0);
  errno = EDOM;
  alternate(argc * 100);
}
