//===- invariant-call.c - Damping a signal --------------------------------===//
//
// `expf` may set errno, so the compiler calls it in each iteration.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void damp(float *Out, const float *In, float Time, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] * expf(-Time);
}

KERNEL void dampFixed(float *Out, const float *In, float Time, long N) {
  float Factor = expf(-Time);
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] * Factor;
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(N), *Out = randomFloats(N), *Twin = randomFloats(N);
  damp(Out, In, In[0], N);
  dampFixed(Twin, In, In[0], N);
  checkAllSame(Out, Twin, N);
}
