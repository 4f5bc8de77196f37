//===- few-paths-trapping.c - A guarded update ----------------------------===//
//
// GCC will not compute a product that the source skips, in case it traps. The
// twin is given zeros for those.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void update(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    if (In[I] > 2)
      Out[I] += In[I] * In[I];
}

KERNEL void updateFixed(float *restrict Out, const float *Kept, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] += Kept[I] * Kept[I];
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(N), *Kept = randomFloats(N);
  float *Out = allocate(N, sizeof(float)), *Twin = allocate(N, sizeof(float));
  for (long I = 0; I < N; ++I)
    Kept[I] = In[I] > 2 ? In[I] : 0;
  update(Out, In, N);
  updateFixed(Twin, Kept, N);
  checkAllSame(Out, Twin, N);
}
