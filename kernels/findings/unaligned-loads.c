//===- unaligned-loads.c - Doubling ---------------------------------------===//
//
// The compiler cannot know where In starts. The twin tells it.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void twice(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 2 * In[I];
}

KERNEL void twiceFixed(float *restrict Out, const float *In, long N) {
  In = __builtin_assume_aligned(In, 64);
  for (long I = 0; I < N; ++I)
    Out[I] = 2 * In[I];
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  twice(Out, In, N);
  twiceFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
