//===- low-fma.c - A straight line ----------------------------------------===//
//
// Built for any x86-64, the multiply and the add stay apart. The twin is built
// for FMA.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void line(float *restrict Out, const float *X, const float *Y, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 3 * X[I] + Y[I];
}

KERNEL __attribute__((target("avx2,fma"))) void
lineFixed(float *restrict Out, const float *X, const float *Y, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = fmaf(3, X[I], Y[I]);
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N), *Y = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  line(Out, X, Y, N);
  lineFixed(Twin, X, Y, N);
  checkAllSame(Out, Twin, N);
}
