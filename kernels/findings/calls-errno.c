//===- calls-errno.c - Standard deviations --------------------------------===//
//
// `sqrtf` is one instruction, but a negative argument must also set errno. The
// twin uses the instruction alone.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

#include <xmmintrin.h>

KERNEL void deviations(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = sqrtf(In[I]);
}

KERNEL void deviationsFixed(float *restrict Out, const float *In, long N) {
  for (long I = 0; I < N; I += 4)
    _mm_storeu_ps(Out + I, _mm_sqrt_ps(_mm_loadu_ps(In + I)));
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  deviations(Out, In, N);
  deviationsFixed(Twin, In, N);
  checkAllSame(Out, Twin, N);
}
