//===- parallel-sum.c - Two sums over threads -----------------------------===//
//
// OpenMP's `reduction` lets threads add in any order, but not the lanes of a
// vector.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL float variance(const float *X, long N) {
  float Sum = 0, Squares = 0;
#pragma omp parallel for reduction(+ : Sum, Squares)
  for (long I = 0; I < N; ++I) {
    Sum += X[I];
    Squares += X[I] * X[I];
  }
  return (Squares - Sum * Sum / (float)N) / (float)N;
}

KERNEL float varianceFixed(const float *X, long N) {
  float Sum = 0, Squares = 0;
#pragma omp parallel for simd reduction(+ : Sum, Squares)
  for (long I = 0; I < N; ++I) {
    Sum += X[I];
    Squares += X[I] * X[I];
  }
  return (Squares - Sum * Sum / (float)N) / (float)N;
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N);
  checkSame(variance(X, N), varianceFixed(X, N));
}
