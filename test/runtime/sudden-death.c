// However the program dies, its status is its own, its counts and samples are
// kept, and the report says that the run is incomplete.

// RUN: ulimit -c 0; %cc %s -o %t
// RUN: %run %t kill || echo $? > %t.status; %expect
// RUN: %run %t term || echo $? >> %t.status; %expect
// RUN: %run %t abort || echo $? >> %t.status; %expect
// RUN: %run %t crash || echo $? >> %t.status; %expect
// RUN: %run %t exit || echo $? >> %t.status; %expect
// RUN: test "$(echo $(cat %t.status))" = "137 143 134 139 7"

// EXPECT: counts("count") == (1, 2 * 50021) and run.complete is False
// EXPECT: near(loop("burn").self_s, 0.15) and near(run.cpu_s, 0.15)
// EXPECT: run.wall_s > 0.1

#include "Inputs/work.h"
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int *volatile Nowhere;

int main(int argc, char **argv) {
  count(argc * 50021);
  burn(0.15);
  switch (argv[1][0]) {
  case 'k':
    raise(SIGKILL);
    break;
  case 't':
    raise(SIGTERM);
    break;
  case 'a':
    abort();
  case 'c':
    *Nowhere = 1;
    break;
  }
  _exit(7);
}
