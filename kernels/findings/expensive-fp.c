//===- expensive-fp.c - Normalizing ---------------------------------------===//
//
// Every element is divided by the same number. The twin divides once.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void normalize(float *restrict Out, const float *In, float Total,
                      long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] / Total;
}

KERNEL void normalizeFixed(float *restrict Out, const float *In, float Total,
                           long N) {
  float Scale = 1 / Total;
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] * Scale;
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  normalize(Out, In, In[0], N);
  normalizeFixed(Twin, In, In[0], N);
  checkAllSame(Out, Twin, N);
}
