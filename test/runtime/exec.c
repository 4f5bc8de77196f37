// A program replaces itself 1,000 times while it is being sampled. It is never
// killed, every image's counts are kept, and its CPU time counts once.

// RUN: %cc %s -o %t -static && %run %t 1000 > %t.profile.out && %expect
// EXPECT: counts("count") == (1001, sum(range(1, 1002))) and run.complete
// EXPECT: -0.001 < run.cpu_s - printed() < 0.1

#include "Inputs/work.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int Left = (int)strtol(argv[1], NULL, 10);
  count(Left + 1);
  burn(0.001);
  if (Left == 0) {
    printf("%f\n", cpuSeconds());
    return 0;
  }
  char Next[16];
  snprintf(Next, sizeof(Next), "%d", Left - 1);
  execl(argv[0], argv[0], Next, NULL);
  return 1;
}
