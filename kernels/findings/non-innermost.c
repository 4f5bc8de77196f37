//===- non-innermost.c - Work beside a short inner loop -------------------===//
//
// Most of the time goes to the statements after the inner loop, which keeps
// them scalar. In the twin its count is a constant, and it is unrolled.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

#include <time.h>

KERNEL void soften(float *restrict Out, const float *In, long N, long Axes) {
  for (long I = 0; I < N; ++I) {
    float Square = 0;
    for (long A = 0; A < Axes; ++A)
      Square += In[A * N + I] * In[A * N + I];
    Out[I] = 1 / (1 + 1 / (2 + 1 / (3 + 1 / (4 + 1 / (5 + Square)))));
  }
}

KERNEL void softenFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I) {
    float Square = 0;
    for (long A = 0; A < 2; ++A)
      Square += In[A * N + I] * In[A * N + I];
    Out[I] = 1 / (1 + 1 / (2 + 1 / (3 + 1 / (4 + 1 / (5 + Square)))));
  }
}

int main(void) {
  long N = atRunTime(1024);
  float *In = randomFloats(2 * N), *Out = randomFloats(N),
        *Twin = randomFloats(N);
  // Half a second is enough for the samples.
  clock_t End = clock() + CLOCKS_PER_SEC / 2;
  while (clock() < End)
    for (int Repeat = 0; Repeat < 100; ++Repeat) {
      soften(Out, In, N, atRunTime(2));
      softenFixed(Twin, In, N);
    }
  checkAllSame(Out, Twin, N);
}
