//===- indirect-access.c - Weights by atom --------------------------------===//
//
// Each iteration looks its weight up. The twin is given the weights in the
// loop's order. Where the CPU has them, the look-ups become gather
// instructions.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void weigh(float *restrict Out, const float *In, const float *Weights,
                  const int *Kind, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] * Weights[Kind[I]];
}

KERNEL void weighFixed(float *restrict Out, const float *In,
                       const float *Weights, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] * Weights[I];
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N), *Weights = randomFloats(N),
        *InOrder = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  int *Kind = randomCycle(N);
  for (long I = 0; I < N; ++I)
    InOrder[I] = Weights[Kind[I]];
  weigh(Out, In, Weights, Kind, N);
  weighFixed(Twin, In, InOrder, N);
  checkAllSame(Out, Twin, N);
}
