//===- single-port.c - Power of complex samples ---------------------------===//
//
// Real and imaginary parts alternate, and shuffles must part them. The twin has
// an array of each.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void power(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = In[2 * I] * In[2 * I] + In[2 * I + 1] * In[2 * I + 1];
}

KERNEL void powerFixed(float *restrict Out, const float *Re, const float *Im,
                       long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = Re[I] * Re[I] + Im[I] * Im[I];
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(2 * N), *Re = randomFloats(N), *Im = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  for (long I = 0; I < N; ++I) {
    Re[I] = In[2 * I];
    Im[I] = In[2 * I + 1];
  }
  power(Out, In, N);
  powerFixed(Twin, Re, Im, N);
  checkAllSame(Out, Twin, N);
}
