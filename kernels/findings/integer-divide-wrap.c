//===- integer-divide-wrap.c - Reading a ring buffer ----------------------===//
//
// Each index takes a division. The twin splits the loop where the ring wraps.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void unwind(float *restrict Out, const float *Ring, long Start, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = 3 * Ring[(Start + I) % N];
}

KERNEL void unwindFixed(float *restrict Out, const float *Ring, long Start,
                        long N) {
  for (long I = Start; I < N; ++I)
    Out[I - Start] = 3 * Ring[I];
  for (long I = 0; I < Start; ++I)
    Out[N - Start + I] = 3 * Ring[I];
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  unwind(Out, In, N / 3, N);
  unwindFixed(Twin, In, N / 3, N);
  checkAllSame(Out, Twin, N);
}
