//===- spmv.c - Sparse matrix-vector product ------------------------------===//
//
// The matrix couples each point of a cubic grid to its 26 neighbours and is
// stored as compressed sparse rows. The inner loop has an indirect access and
// at most 27 iterations, so any cost of entering a loop shows here first.
//
//===----------------------------------------------------------------------===//

#include "kernel.h"

enum { MaxRowLength = 27 };

/// Row R has the entries from RowStart[R] up to RowStart[R + 1].
typedef struct {
  long Rows;
  int *RowStart;
  int *Columns;
  double *Values;
} SparseMatrix;

KERNEL void multiply(double *Out, const SparseMatrix *A, const double *In) {
  for (long Row = 0; Row < A->Rows; ++Row) {
    double Sum = 0;
    for (int I = A->RowStart[Row]; I < A->RowStart[Row + 1]; ++I)
      Sum += A->Values[I] * In[A->Columns[I]];
    Out[Row] = Sum;
  }
}

static int isInside(long Coordinate, long Side) {
  return Coordinate >= 0 && Coordinate < Side;
}

/// Returns the matrix with 26 on the diagonal and -1 for each neighbour.
static SparseMatrix buildGridMatrix(long Side) {
  long Rows = Side * Side * Side;
  SparseMatrix A = {Rows, allocate(Rows + 1, sizeof(int)),
                    allocate(Rows * MaxRowLength, sizeof(int)),
                    allocate(Rows * MaxRowLength, sizeof(double))};
  int Entries = 0;
  for (long Row = 0; Row < Rows; ++Row) {
    long X = Row % Side, Y = Row / Side % Side, Z = Row / Side / Side;
    for (int N = 0; N < MaxRowLength; ++N) {
      long NX = X + N % 3 - 1, NY = Y + N / 3 % 3 - 1, NZ = Z + N / 9 - 1;
      if (!isInside(NX, Side) || !isInside(NY, Side) || !isInside(NZ, Side))
        continue;
      long Column = (NZ * Side + NY) * Side + NX;
      A.Columns[Entries] = (int)Column;
      A.Values[Entries++] = Column == Row ? MaxRowLength - 1 : -1;
    }
    A.RowStart[Row + 1] = Entries;
  }
  return A;
}

/// Checks the product without the matrix: it is 27 In minus the sum of In over
/// each 3 x 3 x 3 box, and a box sum can be taken one axis at a time.
static void checkProduct(const double *Out, const double *In, long Side) {
  long Rows = Side * Side * Side;
  double *Box = NULL;
  for (long Axis = 0, Stride = 1; Axis < 3; ++Axis, Stride *= Side) {
    const double *From = Box ? Box : In;
    double *To = allocate(Rows, sizeof(double));
    for (long I = 0; I < Rows; ++I) {
      long Position = I / Stride % Side;
      To[I] = From[I] + (Position > 0 ? From[I - Stride] : 0) +
              (Position < Side - 1 ? From[I + Stride] : 0);
    }
    free(Box);
    Box = To;
  }
  for (long I = 0; I < Rows; ++I)
    checkClose("row", I, Out[I], MaxRowLength * In[I] - Box[I], 1e-12);
  free(Box);
}

int main(int argc, char **argv) {
  long Side = 64, Repeats = 150;
  // With 400 points a side, the number of entries still fits an int.
  const Argument Args[] = {{"points-per-side", &Side, 400},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  SparseMatrix A = buildGridMatrix(Side);
  double *In = allocate(A.Rows, sizeof(double));
  double *Out = allocate(A.Rows, sizeof(double));
  for (long I = 0; I < A.Rows; ++I)
    In[I] = nextRandom();

  for (long R = 0; R < Repeats; ++R)
    multiply(Out, &A, In);

  checkProduct(Out, In, Side);
  double Checksum = 0;
  for (long I = 0; I < A.Rows; ++I)
    Checksum += Out[I];
  printf("spmv: %ld rows, %d entries, checksum %.12g\n", A.Rows,
         A.RowStart[A.Rows], Checksum);

  free(A.RowStart);
  free(A.Columns);
  free(A.Values);
  free(In);
  free(Out);
  return 0;
}
