//===- masked.c - Scaling a tail ------------------------------------------===//
//
// A store under a test needs a mask. The twin starts where the test holds.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void scale(float *Values, long From, long N) {
  for (long I = 0; I < N; ++I)
    if (I >= From)
      Values[I] *= 2;
}

KERNEL void scaleFixed(float *Values, long From, long N) {
  for (long I = From; I < N; ++I)
    Values[I] *= 2;
}

int main(void) {
  long N = atRunTime(1024);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  for (long I = 0; I < N; ++I)
    Twin[I] = Out[I];
  scale(Out, N / 4, N);
  scaleFixed(Twin, N / 4, N);
  checkAllSame(Out, Twin, N);
}
