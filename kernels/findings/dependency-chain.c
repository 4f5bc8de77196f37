//===- dependency-chain.c - A polynomial by Horner's rule -----------------===//
//
// Each step waits for the one before. The twin has 64 polynomials, in the 64th
// power, which do not wait for each other.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Ways = 64 };

KERNEL float polynomial(const float *Terms, float X, long N) {
  float Value = 0;
  for (long I = 0; I < N; ++I)
    Value = Value * X + Terms[I];
  return Value;
}

KERNEL float polynomialFixed(const float *Terms, float X, long N) {
  float Parts[Ways] = {0}, Power = powf(X, Ways);
  for (long I = 0; I < N; I += Ways)
    for (long J = 0; J < Ways; ++J)
      Parts[J] = Parts[J] * Power + Terms[I + J];
  return polynomial(Parts, X, Ways);
}

int main(void) {
  long N = atRunTime(4096);
  float *Terms = randomFloats(N), X = Terms[0] / 4;
  checkSame(polynomial(Terms, X, N), polynomialFixed(Terms, X, N));
}
