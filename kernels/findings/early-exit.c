//===- early-exit.c - Checking a range ------------------------------------===//
//
// The first loop stops at the first value that is too large. The twin always
// reads them all.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL int anyAbove(const float *X, float Limit, long N) {
  for (long I = 0; I < N; ++I)
    if (X[I] > Limit)
      return 1;
  return 0;
}

KERNEL int anyAboveFixed(const float *X, float Limit, long N) {
  int Found = 0;
  for (long I = 0; I < N; ++I)
    Found |= X[I] > Limit;
  return Found;
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N);
  for (long Limit = 2; Limit < atRunTime(4); ++Limit)
    checkSame(anyAbove(X, (float)Limit, N), anyAboveFixed(X, (float)Limit, N));
}
