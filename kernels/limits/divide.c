//===- divide.c - Bound by the divider ------------------------------------===//
//
// The arrays fit L1, and no iteration needs another.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

KERNEL void divide(double *Quotients, const double *A, const double *B,
                   long Length) {
  for (long I = 0; I < Length; ++I)
    Quotients[I] = A[I] / B[I];
}

int main(int argc, char **argv) {
  long Length = 768, Repeats = 2000000;
  const Argument Args[] = {{"length", &Length, 1L << 30},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  double *A = allocate(Length, sizeof(double));
  double *B = allocate(Length, sizeof(double));
  double *Quotients = allocate(Length, sizeof(double));
  for (long I = 0; I < Length; ++I) {
    B[I] = (double)(2 * I + 3);
    A[I] = B[I] * (double)(I + 7);
  }
  for (long R = 0; R < Repeats; ++R)
    divide(Quotients, A, B, Length);

  for (long I = 0; I < Length; ++I)
    checkClose("element", I, Quotients[I], (double)(I + 7), 0);
  printf("divide: %ld quotients\n", Length);
  free(A);
  free(B);
  free(Quotients);
  return 0;
}
