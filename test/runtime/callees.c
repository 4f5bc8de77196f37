// Time in libraries, the vDSO and the kernel goes to the loop that called them,
// and to the total of the loops further up, however the program is linked.

// RUN: %cc -c %s -o %t.o
// RUN: %cc %t.o -lm -o %t && %run %t && %expect
// RUN: %cc %t.o -lm -o %t -fuse-ld=lld -no-pie && %run %t && %expect
// RUN: %cc %t.o -lm -o %t -static && %run %t && %expect
// RUN: %cc %t.o -lm -o %t -static-pie && %run %t && %expect

// EXPECT: near(loop("exponentials").self_s, 0.2)
// EXPECT: loop("exponentials").calls_s > 0.05
// EXPECT: near(loop("pageFaults").self_s, 0.2)
// EXPECT: near(loop("clocks").self_s, 0.2)
// EXPECT: near(loop("main").total_s, 0.6) and loop("main").self_s < 0.03
// EXPECT: summary.outside_s < 0.03 and summary.unsampled_s < 0.1
// EXPECT: near(run.cpu_s, 0.6) and run.complete

#include "Inputs/work.h"
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#define TEN(X) X, X, X, X, X, X, X, X, X, X

static volatile float Value = 0.5f;

SEPARATE void exponentials(double End) {
  while (before(End))
    TEN((TEN((Value = expf(-Value)))));
}

SEPARATE void pageFaults(double End) {
  enum { Size = 1 << 20 };
  while (before(End)) {
    void *Pages = mmap(NULL, Size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(Pages, 1, Size);
    munmap(Pages, Size);
  }
}

SEPARATE void clocks(double End) {
  struct timespec Now;
  while (before(End))
    TEN((TEN(clock_gettime(CLOCK_MONOTONIC, &Now))));
}

int main(int argc, char **argv) {
  for (int Round = 0; Round < argc; ++Round) {
    exponentials(cpuSeconds() + 0.2);
    pageFaults(cpuSeconds() + 0.2);
    clocks(cpuSeconds() + 0.2);
    __asm__ volatile("");
  }
}
