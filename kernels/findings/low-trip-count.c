//===- low-trip-count.c - Moving points -----------------------------------===//
//
// The inner loop runs over three coordinates. The twin knows that, and has only
// the outer one.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void shift(float *restrict Out, const float *In, const float *By, long N,
                  long Axes) {
  for (long I = 0; I < N; ++I)
    for (long A = 0; A < Axes; ++A)
      Out[I * Axes + A] = In[I * Axes + A] + By[A];
}

KERNEL void shiftFixed(float *restrict Out, const float *In, const float *By,
                       long N) {
  for (long I = 0; I < N; ++I)
    for (long A = 0; A < 3; ++A)
      Out[I * 3 + A] = In[I * 3 + A] + By[A];
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(3 * N), *By = randomFloats(3);
  float *Out = randomFloats(3 * N), *Twin = randomFloats(3 * N);
  shift(Out, In, By, N, atRunTime(3));
  shiftFixed(Twin, In, By, N);
  checkAllSame(Out, Twin, 3 * N);
}
