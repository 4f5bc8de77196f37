//===- conditional-sum.c - Adding up the gains ----------------------------===//
//
// Clang does not take a sum under a test for a reduction. The twin adds in
// every iteration.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL float gains(const float *X, long N) {
  float Sum = 0;
  for (long I = 0; I < N; ++I)
    if (X[I] > 2)
      Sum += X[I];
  return Sum;
}

KERNEL float gainsFixed(const float *X, long N) {
  float Sum = 0;
#pragma omp simd reduction(+ : Sum)
  for (long I = 0; I < N; ++I)
    Sum += X[I] > 2 ? X[I] : 0;
  return Sum;
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N);
  checkSame(gains(X, N), gainsFixed(X, N));
}
