//===- library.c - Short calls into a shared library ----------------------===//
//
// Multiplies a small matrix by a vector, with a call for each row. With
// -DLIBRARY this file is the library, where thread-local storage costs more to
// reach.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

double dot(const double *A, const double *B, long Length);

#ifdef LIBRARY

double dot(const double *A, const double *B, long Length) {
  double Sum = 0;
  for (long I = 0; I < Length; ++I)
    Sum += A[I] * B[I];
  return Sum;
}

#else

int main(int argc, char **argv) {
  long Repeats = 5000000, Side = 16;
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30},
                           {"side", &Side, 1 << 12}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  double *Matrix = allocate(Side * Side, sizeof(double));
  double *In = allocate(Side, sizeof(double));
  double *Out = allocate(Side, sizeof(double));
  for (long Row = 0; Row < Side; ++Row) {
    In[Row] = 2;
    for (long Column = 0; Column < Side; ++Column)
      Matrix[Row * Side + Column] = (double)Row;
  }

  for (long R = 0; R < Repeats; ++R)
    for (long Row = 0; Row < Side; ++Row)
      Out[Row] = dot(Matrix + Row * Side, In, Side);
  for (long Row = 0; Row < Side; ++Row)
    checkClose("row", Row, Out[Row], (double)(2 * Row * Side), 0);
  printf("library: %ld rows\n", Side);
  free(Matrix);
  free(In);
  free(Out);
  return 0;
}

#endif
