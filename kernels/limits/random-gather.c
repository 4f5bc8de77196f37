//===- random-gather.c - Bound by misses at random ------------------------===//
//
// The table is far larger than the caches, and no prefetcher can guess the
// order.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

KERNEL void gather(double *Out, const double *Table, const int *Index,
                   long Length) {
  for (long I = 0; I < Length; ++I)
    Out[I] = Table[Index[I]];
}

int main(int argc, char **argv) {
  long Length = 2000000, Repeats = 30;
  const Argument Args[] = {{"length", &Length, 1L << 26},
                           {"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  const long TableLength = 16 * Length;
  double *Table = allocate(TableLength, sizeof(double));
  double *Out = allocate(Length, sizeof(double));
  int *Index = allocate(Length, sizeof(int));
  for (long I = 0; I < TableLength; ++I)
    Table[I] = (double)I;
  for (long I = 0; I < Length; ++I) {
    Index[I] = (int)((nextRandom() + 1) / 2 * (double)TableLength);
  }
  for (long R = 0; R < Repeats; ++R)
    gather(Out, Table, Index, Length);

  for (long I = 0; I < Length; ++I)
    checkClose("element", I, Out[I], Index[I], 0);
  printf("random-gather: %ld elements\n", Length);
  free(Table);
  free(Out);
  free(Index);
  return 0;
}
