//===- mispredicted-branch.c - Splitting random numbers at a limit --------===//
//
// Half of the numbers are under the limit, in no pattern. The twin stores each
// number to both halves, and moves on in one.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

KERNEL long slow(const float *Values, float *Low, double *High, long N) {
  long Lows = 0;
  for (long I = 0; I < N; ++I)
    if (Values[I] < 2)
      Low[Lows++] = Values[I];
    else
      High[I - Lows] = Values[I];
  return Lows;
}

KERNEL long fixed(const float *Values, float *Low, double *High, long N) {
  long Lows = 0;
  for (long I = 0; I < N; ++I) {
    float Value = Values[I];
    High[I - Lows] = Low[Lows] = Value;
    Lows += Value < 2;
  }
  return Lows;
}

int main(int Count, char **Words) {
  (void)Words;
  long N = atRunTime(1 << 18);
  float *Values = randomFloats(N), *Low = randomFloats(N);
  double *High = allocate(N, sizeof(double));
  long Expected = fixed(Values, Low, High, N);
  while (hasTime())
    checkSame((double)(Count > 1 ? fixed : slow)(Values, Low, High, N),
              (double)Expected);
}
