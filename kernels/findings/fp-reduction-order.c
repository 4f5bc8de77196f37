//===- fp-reduction-order.c - A dot product -------------------------------===//
//
// Each add must wait for the one before, unless their order may change.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL float dot(const float *X, const float *Y, long N) {
  float Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += X[I] * Y[I];
  return Sum;
}

KERNEL float dotFixed(const float *X, const float *Y, long N) {
  float Sum = 0;
#pragma omp simd reduction(+ : Sum)
  for (long I = 0; I < N; ++I)
    Sum += X[I] * Y[I];
  return Sum;
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N), *Y = randomFloats(N);
  checkSame(dot(X, Y, N), dotFixed(X, Y, N));
}
