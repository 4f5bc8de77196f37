//===- masked.c - Clipping ------------------------------------------------===//
//
// A store under a test needs a mask. The twin always stores.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void clip(float *Values, long N) {
  for (long I = 0; I < N; ++I)
    if (Values[I] > 2)
      Values[I] = 2;
}

KERNEL void clipFixed(float *Values, long N) {
  for (long I = 0; I < N; ++I)
    Values[I] = Values[I] > 2 ? 2 : Values[I];
}

int main(void) {
  long N = atRunTime(1024);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  for (long I = 0; I < N; ++I)
    Twin[I] = Out[I];
  clip(Out, N);
  clipFixed(Twin, N);
  checkAllSame(Out, Twin, N);
}
