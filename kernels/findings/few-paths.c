//===- few-paths.c - Keeping the large values -----------------------------===//
//
// The branch decides whether to store. The twin always stores, and decides only
// whether to move on.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL long keepLarge(float *restrict Out, const float *In, long N) {
  long Kept = 0;
  for (long I = 0; I < N; ++I)
    if (In[I] > 2)
      Out[Kept++] = In[I];
  return Kept;
}

KERNEL long keepLargeFixed(float *restrict Out, const float *In, long N) {
  long Kept = 0;
  for (long I = 0; I < N; ++I) {
    Out[Kept] = In[I];
    Kept += In[I] > 2;
  }
  return Kept;
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N), *Out = randomFloats(N), *Twin = randomFloats(N);
  long Kept = keepLarge(Out, In, N);
  checkSame((double)Kept, (double)keepLargeFixed(Twin, In, N));
  checkAllSame(Out, Twin, Kept);
}
