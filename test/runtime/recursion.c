// Time under 20,000 frames of recursion reaches the loop at the top. Stacks
// that differ only in the path of the recursion take no more room.

// RUN: %cc %s -o %t && %run %t && %expect
// RUN: test $(cat %t.profile/*.process | wc -c) -lt 100000
// EXPECT: near(loop("deep").self_s, 0.4) and near(loop("bushy").self_s, 0.3)

#include "Inputs/work.h"

static volatile int Sink;

SEPARATE void descend(int Depth) {
  if (Depth == 0)
    chew();
  else
    descend(Depth - 1);
  Sink = Depth;
}

SEPARATE void branch(int Depth) {
  if (Depth != 0) {
    branch(Depth - 1);
    branch(Depth - 1);
  }
  Sink = Depth;
}

SEPARATE void deep(double End) {
  while (before(End))
    descend(20000);
}

SEPARATE void bushy(double End) {
  while (before(End))
    branch(16);
}

int main(void) {
  bushy(cpuSeconds() + 0.3);
  deep(cpuSeconds() + 0.4);
}
