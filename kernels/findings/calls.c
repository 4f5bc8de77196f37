//===- calls.c - An activation in a function of its own -------------------===//
//
// The call stands for one into another file. The twin can inline it.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

static inline float leak(float X) { return X > 2 ? X : 0.1f * X; }

KERNEL float leakyRelu(float X) { return leak(X); }

KERNEL void activate(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = leakyRelu(In[I]);
}

KERNEL void activateFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = leak(In[I]);
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  activate(Out, In, N);
  activateFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
