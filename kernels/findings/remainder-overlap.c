//===- remainder-overlap.c - Working in place -----------------------------===//
//
// The vector code runs only if the arrays do not overlap, and here they are the
// same. The twin has one pointer.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void rescale(float *Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 2 * In[I] + 1;
}

KERNEL void rescaleFixed(float *Values, long N) {
  for (long I = 0; I < N; ++I)
    Values[I] = 2 * Values[I] + 1;
}

int main(void) {
  long N = atRunTime(1024);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  for (long I = 0; I < N; ++I)
    Twin[I] = Out[I];
  rescale(Out, Out, N);
  rescaleFixed(Twin, N);
  checkAllSame(Out, Twin, N);
}
