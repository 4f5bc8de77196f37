//===- cache-conflict.c - Columns of a matrix whose rows are 4 KiB --------===//
//
// The 128 lines of a column would fit L1 four times over, but they all fall in
// one set. The twin's rows are one line longer.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

enum { Rows = 128, Columns = 1024, Padded = Columns + 16 };

KERNEL void slow(float (*Matrix)[Columns], long N, long Column) {
  for (long Row = 0; Row < N; ++Row)
    Matrix[Row][Column] += 1;
}

KERNEL void fixed(float (*Matrix)[Padded], long N, long Column) {
  for (long Row = 0; Row < N; ++Row)
    Matrix[Row][Column] += 1;
}

int main(int Count, char **Words) {
  (void)Words;
  void *Matrix = randomFloats((long)Rows * Padded);
  while (hasTime())
    for (long Column = 0; Column < Columns; ++Column)
      if (Count > 1)
        fixed(Matrix, atRunTime(Rows), Column);
      else
        slow(Matrix, atRunTime(Rows), Column);
}
