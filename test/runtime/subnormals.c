// Samples find subnormal numbers in the loop that computes with them, and leave
// the sticky flags as the program set them. Small integers have the same bits.

// RUN: %cc %s -o %t && %run %t && %expect
// RUN: %cc -O3 -DREAL=double %s -o %t && %run %t && %expect

// EXPECT: loop("tiny").subnormal_s > 0.8 * loop("tiny").self_s > 0
// EXPECT: loop("normal").subnormal_s == 0 < loop("normal").self_s
// EXPECT: loop("integers").subnormal_s == 0 < loop("integers").self_s

#include "Inputs/work.h"
#include <xmmintrin.h>

#ifndef REAL
#define REAL float
#endif

enum { Count = 4096, DenormalAndUnderflow = 0x12 };
REAL In[Count], Out[Count];
int Small[Count];

SEPARATE void tiny(void) {
  for (long I = 0; I < Count; ++I)
    Out[I] = In[I] * (REAL)0.3;
}

SEPARATE void normal(void) {
  for (long I = 0; I < Count; ++I)
    Out[I] = In[I] * (REAL)0.7;
}

SEPARATE void integers(void) {
  for (long I = 0; I < Count; ++I)
    Out[I] = (REAL)(Small[I] + 3) * (REAL)0.3;
}

static void repeat(void (*Work)(void), REAL Value) {
  for (long I = 0; I < Count; ++I)
    In[I] = Value;
  for (double End = cpuSeconds() + 0.15; before(End);)
    for (int Round = 0; Round < 100; ++Round)
      Work();
}

int main(void) {
  repeat(tiny, sizeof(REAL) == 4 ? 1e-40 : 1e-310);
  repeat(normal, 1);
  repeat(integers, 1);
  return (_mm_getcsr() & DenormalAndUnderflow) != DenormalAndUnderflow;
}
