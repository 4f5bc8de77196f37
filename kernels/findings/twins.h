//===- twins.h - Data and checks for the findings' kernels --------*- C -*-===//
//
// Each file here has a function that shows one finding, and a twin whose name
// ends in `Fixed` and that does not. Its `main` checks that the two agree.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_KERNELS_FINDINGS_TWINS_H
#define LOOPREPORT_KERNELS_FINDINGS_TWINS_H

#include "../kernel.h"

/// Hides a size from the compiler, as reading it from a file would.
static inline long atRunTime(long Value) {
  volatile long Hidden = Value;
  return Hidden;
}

/// Returns numbers from 1 to 3, starting on a cache line. They last until exit.
static KERNEL __attribute__((unused)) float *randomFloats(long Count) {
  enum { Line = 64 };
  char *Memory = allocate(Count + Line, sizeof(float));
  float *Values = (float *)(Memory + -(uintptr_t)Memory % Line);
  for (long I = 0; I < Count; ++I)
    Values[I] = (float)(2 + nextRandom());
  return Values;
}

/// Returns each number below Count once, in an order that is one cycle.
static inline int *randomCycle(long Count) {
  int *Next = allocate(Count, sizeof(int));
  for (long I = 1; I < Count; ++I) {
    long Other = (long)((nextRandom() + 1) / 2 * (double)I);
    Next[I] = Next[Other];
    Next[Other] = (int)I;
  }
  return Next;
}

static inline void checkSame(double Actual, double Expected) {
  checkClose("value", 0, Actual, Expected, 1e-4 * (1 + fabs(Expected)));
}

static inline void checkAllSame(const float *Actual, const float *Expected,
                                long Count) {
  for (long I = 0; I < Count; ++I)
    checkSame(Actual[I], Expected[I]);
}

#endif // LOOPREPORT_KERNELS_FINDINGS_TWINS_H
