//===- triad.c - A = B + s * C --------------------------------------------===//
//
// Two FLOPs for 24 bytes, over arrays larger than the caches: a loop that
// vectorizes perfectly and is bound by memory bandwidth all the same.
//
//===----------------------------------------------------------------------===//

#include "kernel.h"

KERNEL void triad(double *A, const double *B, const double *C, double Scale,
                  long Length) {
  for (long I = 0; I < Length; ++I)
    A[I] = B[I] + Scale * C[I];
}

int main(int argc, char **argv) {
  long Length = 8000000, Repeats = 100;
  const Argument Args[] = {{"length", &Length, 1L << 32},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  double *A = allocate(Length, sizeof(double));
  double *B = allocate(Length, sizeof(double));
  double *C = allocate(Length, sizeof(double));
  for (long I = 0; I < Length; ++I) {
    B[I] = (double)I;
    C[I] = (double)(2 * I + 1);
  }

  for (long R = 0; R < Repeats; ++R)
    triad(A, B, C, 3, Length);

  // I + 3 (2 I + 1), which a double holds exactly.
  double Checksum = 0;
  for (long I = 0; I < Length; ++I) {
    checkClose("element", I, A[I], (double)(7 * I + 3), 0);
    Checksum += A[I];
  }
  printf("triad: %ld elements, checksum %.17g\n", Length, Checksum);

  free(A);
  free(B);
  free(C);
  return 0;
}
