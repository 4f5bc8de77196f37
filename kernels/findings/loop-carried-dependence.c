//===- loop-carried-dependence.c - Smoothing signals ----------------------===//
//
// Each output needs the one before it. The twin has the channels side by side,
// and steps them all at once.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void smooth(float *restrict Out, const float *In, long Channels,
                   long N) {
  for (long C = 0; C < Channels; ++C)
    for (long T = 1; T < N; ++T)
      Out[C * N + T] = 0.9f * Out[C * N + T - 1] + In[C * N + T];
}

KERNEL void smoothFixed(float *restrict Out, const float *In, long Channels,
                        long N) {
  for (long T = 1; T < N; ++T)
    for (long C = 0; C < Channels; ++C)
      Out[T * Channels + C] =
          0.9f * Out[(T - 1) * Channels + C] + In[T * Channels + C];
}

int main(void) {
  long N = atRunTime(128);
  float *In = randomFloats(N * N), *Across = randomFloats(N * N);
  float *Out = allocate(N * N, sizeof(float)),
        *Twin = allocate(N * N, sizeof(float));
  for (long I = 0; I < N * N; ++I)
    Across[I % N * N + I / N] = In[I];
  smooth(Out, In, atRunTime(N), N);
  smoothFixed(Twin, Across, atRunTime(N), N);
  for (long I = 0; I < N * N; ++I)
    checkSame(Out[I], Twin[I % N * N + I / N]);
}
