//===- app.c - The program of the results that release 0.1.0 stored -------===//
//
// Its checksum and lines are in those results, so it must not change.
//
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <stdlib.h>

#define KERNEL static __attribute__((noinline))

enum { Size = 1003 };
static float X[Size], Y[Size];

KERNEL void scale(int Count) {
  for (int I = 0; I < Count; ++I)
    Y[I] = (2 * X[I]) + 1;
}

KERNEL float sum(int Count) {
  float Sum = 0;
  for (int I = 0; I < Count; ++I)
    Sum += Y[I];
  return Sum;
}

int main(int Argc, char **Argv) {
  // Call stacks end here, so that the profile needs no copy of the C library.
  __asm__(".cfi_undefined rip");
  long Rounds = Argc > 1 ? strtol(Argv[1], NULL, 10) : 0;
  double Total = 0;
  for (long Round = 0; Round < Rounds; ++Round) {
    X[0] = (float)(Round & 1);
    scale(Size + Argc - 2);
    Total += sum(Size + Argc - 2);
  }
  printf("%.0f\n", Total);
}
