//===- constant-stride.c - Column sums ------------------------------------===//
//
// The inner loop walks down a column of a table of fixed width. The twin walks
// along the rows.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Width = 256 };

KERNEL void sumColumns(float *restrict Out, const float *In, long N) {
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I)
      Out[J] += In[I * Width + J];
}

KERNEL void sumColumnsFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    for (long J = 0; J < N; ++J)
      Out[J] += In[I * Width + J];
}

int main(void) {
  long N = atRunTime(Width);
  float *In = randomFloats(N * N);
  float *Out = allocate(N, sizeof(float)), *Twin = allocate(N, sizeof(float));
  sumColumns(Out, In, N);
  sumColumnsFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
