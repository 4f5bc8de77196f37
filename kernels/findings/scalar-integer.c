//===- scalar-integer.c - Reading samples in a scrambled order ------------===//
//
// Each index is scrambled anew on each call. The twin has the samples in that
// order already.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Size = 1024 };

static inline long scrambled(long I) {
  long Mixed = (I ^ I >> 1) * 37;
  return (Mixed ^ Mixed >> 3 ^ Mixed >> 7) % Size;
}

KERNEL void amplify(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 3 * In[scrambled(I)];
}

KERNEL void amplifyFixed(float *restrict Out, const float *Ordered, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 3 * Ordered[I];
}

int main(void) {
  long N = atRunTime(Size);
  float *In = randomFloats(N), *Ordered = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  for (long I = 0; I < N; ++I)
    Ordered[I] = In[scrambled(I)];
  amplify(Out, In, N);
  amplifyFixed(Twin, Ordered, N);
  checkAllSame(Out, Twin, N);
}
