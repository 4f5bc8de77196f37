//===- imbalanced.c - Rows of unequal cost --------------------------------===//
//
// Only the last rows are long, and a static schedule gives them all to one
// thread.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void iterate(float *Out, const long *Steps, long N) {
#pragma omp parallel for
  for (long I = 0; I < N; ++I) {
    float X = 0.5f;
    for (long S = 0; S < Steps[I]; ++S)
      X = 3.2f * X * (1 - X);
    Out[I] = X;
  }
}

KERNEL void iterateFixed(float *Out, const long *Steps, long N) {
#pragma omp parallel for schedule(static, 1)
  for (long I = 0; I < N; ++I) {
    float X = 0.5f;
    for (long S = 0; S < Steps[I]; ++S)
      X = 3.2f * X * (1 - X);
    Out[I] = X;
  }
}

int main(void) {
  long N = atRunTime(400);
  long *Steps = allocate(N, sizeof(long));
  for (long I = 0; I < N; ++I)
    Steps[I] = I < N / 2 ? 100 : 1000000;
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  iterate(Out, Steps, N);
  iterateFixed(Twin, Steps, N);
  checkAllSame(Out, Twin, N);
}
