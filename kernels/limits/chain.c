//===- chain.c - Bound by latency -----------------------------------------===//
//
// Horner's rule: each multiply-add waits for the one before.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

KERNEL double evaluate(const double *Coefficients, double X, long Length) {
  double Value = 0;
  for (long I = 0; I < Length; ++I)
    Value = Value * X + Coefficients[I];
  return Value;
}

int main(int argc, char **argv) {
  long Length = 2048, Repeats = 100000;
  const Argument Args[] = {{"length", &Length, 1L << 30},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  double *Coefficients = allocate(Length, sizeof(double));
  for (long I = 0; I < Length; ++I) {
    Coefficients[I] = 1;
  }
  double Value = 0;
  for (long R = 0; R < Repeats; ++R) {
    double X = 0.5 + 0.25 * nextRandom();
    Value =
        evaluate(Coefficients, X, Length) * (1 - X) + pow(X, (double)Length);
    // A geometric series.
    checkClose("value", R, Value, 1, 1e-12);
  }

  printf("chain: %ld terms, %.6f\n", Length, Value);
  free(Coefficients);
  return 0;
}
