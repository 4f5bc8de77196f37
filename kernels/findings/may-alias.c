//===- may-alias.c - A table look-up --------------------------------------===//
//
// No run-time check can bound the reads of Table, so a store to Out might
// change them.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void lookUp(float *Out, const float *Table, const int *Index, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = Table[Index[I]] * 3 + 1;
}

KERNEL void lookUpFixed(float *restrict Out, const float *Table,
                        const int *Index, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = Table[Index[I]] * 3 + 1;
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  int *Index = randomCycle(N);
  lookUp(Out, In, Index, N);
  lookUpFixed(Twin, In, Index, N);
  checkAllSame(Out, Twin, N);
}
