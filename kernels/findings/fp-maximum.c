//===- fp-maximum.c - The largest logit -----------------------------------===//
//
// A NaN would make the result depend on the order of the comparisons. Floats
// that are not negative compare as their bits do, and integers have no NaN.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

#include <string.h>

KERNEL float largest(const float *X, long N) {
  float Most = 0;
  for (long I = 0; I < N; ++I)
    if (X[I] > Most)
      Most = X[I];
  return Most;
}

KERNEL float largestFixed(const float *X, long N) {
  int32_t Most = 0;
  for (long I = 0; I < N; ++I) {
    int32_t Bits;
    memcpy(&Bits, &X[I], sizeof Bits);
    Most = Bits > Most ? Bits : Most;
  }
  float Result;
  memcpy(&Result, &Most, sizeof Result);
  return Result;
}

int main(void) {
  long N = atRunTime(1024);
  float *X = randomFloats(N);
  checkSame(largest(X, N), largestFixed(X, N));
}
