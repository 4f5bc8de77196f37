//===- calls-math.c - Exponential decay -----------------------------------===//
//
// `expf` works on one number at a time. The twin has a series that is accurate
// for these arguments.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void decay(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = expf(-0.01f * In[I]);
}

KERNEL void decayFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I) {
    float X = -0.01f * In[I];
    Out[I] = 1 + X * (1 + 0.5f * X);
  }
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  decay(Out, In, N);
  decayFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
