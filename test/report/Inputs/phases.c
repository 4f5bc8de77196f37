// Spends 0.1 s in the loop on line 10, then 0.3 s in the one on line 15. The
// loops on lines 22 and 24 call them.
#include "clock.h"

enum { Steps = 100000 };
volatile double Value = 1;
volatile int Bound = Steps;

__attribute__((noinline)) void first(void) {
  for (int I = 0, N = Bound; I < N; ++I)
    Value = Value * 0.5 + 1;
}

static inline __attribute__((always_inline)) void second(void) {
  for (int I = 0, N = Bound; I < N; ++I)
    Value = Value * 0.25 + 1;
}

int main(void) {
  double Start = cpuSeconds();

  while (cpuSeconds() < Start + 0.1)
    first();
  while (cpuSeconds() < Start + 0.4)
    second();
  return 0;
}
