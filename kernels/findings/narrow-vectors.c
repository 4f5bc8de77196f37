//===- narrow-vectors.c - Adding arrays -----------------------------------===//
//
// Built for any x86-64, this uses half of an AVX2 register. The twin is built
// for AVX2.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void add(float *restrict Out, const float *X, const float *Y, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = X[I] + Y[I];
}

KERNEL __attribute__((target("avx2"))) void
addFixed(float *restrict Out, const float *X, const float *Y, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = X[I] + Y[I];
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N), *Y = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  add(Out, X, Y, N);
  addFixed(Twin, X, Y, N);
  checkAllSame(Out, Twin, N);
}
