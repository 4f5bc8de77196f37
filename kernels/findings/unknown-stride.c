//===- unknown-stride.c - Column sums -------------------------------------===//
//
// The inner loop walks down a column of a table whose width is an argument. The
// twin walks along the rows.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void sumColumns(float *restrict Out, const float *In, long N) {
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I)
      Out[J] += In[I * N + J];
}

KERNEL void sumColumnsFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    for (long J = 0; J < N; ++J)
      Out[J] += In[I * N + J];
}

int main(void) {
  long N = atRunTime(256);
  float *In = randomFloats(N * N);
  float *Out = allocate(N, sizeof(float)), *Twin = allocate(N, sizeof(float));
  sumColumns(Out, In, N);
  sumColumnsFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
