//===- remainder-bound.c - Scaling short rows -----------------------------===//
//
// A row has 3 elements, and the vector loop takes 32 at a time. The twin runs
// over all the rows at once.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void scaleRows(float *restrict Out, const float *In, long N,
                      long Width) {
  for (long I = 0; I < N; ++I) {
    for (long J = 0; J < Width; ++J)
      Out[I * Width + J] = 2 * In[I * Width + J];
  }
}

KERNEL void scaleRowsFixed(float *restrict Out, const float *In, long N,
                           long Width) {
  for (long I = 0; I < N * Width; ++I)
    Out[I] = 2 * In[I];
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(3 * N);
  float *Out = randomFloats(3 * N), *Twin = randomFloats(3 * N);
  scaleRows(Out, In, N, atRunTime(3));
  scaleRowsFixed(Twin, In, N, atRunTime(3));
  checkAllSame(Out, Twin, 3 * N);
}
