//===- stack-loads.c - A long filter --------------------------------------===//
//
// Its 24 weights do not fit in sixteen registers. The twin makes two passes of
// 12.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Taps = 24, Half = Taps / 2 };

/// Adds the taps from First and below Last of output I.
__attribute__((always_inline)) static inline float
filterAt(const float *In, const float *Weights, long I, int First, int Last) {
  float Sum = 0;
#pragma GCC unroll 24
  for (int T = First; T < Last; ++T)
    Sum += Weights[T] * In[I + T];
  return Sum;
}

KERNEL void filter(float *restrict Out, const float *In, const float *Weights,
                   long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = filterAt(In, Weights, I, 0, Taps);
}

KERNEL void filterFixed(float *restrict Out, const float *In,
                        const float *Weights, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = filterAt(In, Weights, I, 0, Half);
  for (long I = 0; I < N; ++I)
    Out[I] += filterAt(In, Weights, I, Half, Taps);
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(N + Taps), *Weights = randomFloats(Taps);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  filter(Out, In, Weights, N);
  filterFixed(Twin, In, Weights, N);
  checkAllSame(Out, Twin, N);
}
