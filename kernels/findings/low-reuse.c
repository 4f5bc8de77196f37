//===- low-reuse.c - A matrix product -------------------------------------===//
//
// The inner loop makes two loads and a store for each multiply-add. The twin
// does four values of `K` and two of `I` in each pass, and so makes one access
// for each.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void multiply(float *restrict C, const float *A, const float *B,
                     long N) {
  for (long I = 0; I < N; ++I)
    for (long K = 0; K < N; ++K)
      for (long J = 0; J < N; ++J)
        C[I * N + J] += A[I * N + K] * B[K * N + J];
}

/// N is a multiple of 4.
KERNEL void multiplyFixed(float *restrict C, const float *A, const float *B,
                          long N) {
  for (long I = 0; I < N; I += 2)
    for (long K = 0; K < N; K += 4) {
      const float *Upper = A + I * N + K, *Lower = Upper + N;
      for (long J = 0; J < N; ++J) {
        float First = C[I * N + J], Second = C[(I + 1) * N + J];
        for (long Step = 0; Step < 4; ++Step) {
          First += Upper[Step] * B[(K + Step) * N + J];
          Second += Lower[Step] * B[(K + Step) * N + J];
        }
        C[I * N + J] = First;
        C[(I + 1) * N + J] = Second;
      }
    }
}

int main(void) {
  long N = atRunTime(128);
  float *A = randomFloats(N * N), *B = randomFloats(N * N);
  float *C = allocate(N * N, sizeof(float));
  float *Twin = allocate(N * N, sizeof(float));
  multiply(C, A, B, N);
  multiplyFixed(Twin, A, B, N);
  checkAllSame(C, Twin, N * N);
}
