//===- fp-conversion.c - Damping ------------------------------------------===//
//
// 0.99 is a double, so each float is widened and narrowed again.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void damp(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 0.99 * In[I];
}

KERNEL void dampFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 0.99f * In[I];
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  damp(Out, In, N);
  dampFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
