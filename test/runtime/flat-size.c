// Ten times the run time at the same places makes the profile no larger.

// RUN: %cc %s -o %t
// RUN: %run %t && wc -c < $(echo %t.profile/*.process) > %t.short
// RUN: %run %t 2 3 4 5 6 7 8 9 10 && %expect
// RUN: test $(cat %t.profile/*.process | wc -c) -le $(cat %t.short)
// EXPECT: near(loop("spin").total_s, 1.0)

#include "Inputs/work.h"

SEPARATE void spin(double End) {
  while (before(End))
    __asm__ volatile("mov $1000000, %%ecx; 1: dec %%ecx; jnz 1b" : : : "ecx");
}

int main(int argc, char **argv) { spin(cpuSeconds() + argc * 0.1); }
