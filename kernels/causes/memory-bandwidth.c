//===- memory-bandwidth.c - A sum over 128 MiB ----------------------------===//
//
// The loop is vectorized, and does one addition for each load. The twin sums
// 16 KiB as many times over.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

#include <string.h>

KERNEL unsigned slow(const unsigned *Counts, long N) {
  unsigned Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += Counts[I];
  return Sum;
}

KERNEL unsigned fixed(const unsigned *Counts, long N) {
  unsigned Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += Counts[I];
  return Sum;
}

int main(int Count, char **Words) {
  (void)Words;
  long All = 32L << 20, N = Count > 1 ? 4L << 10 : All;
  unsigned *Counts = allocate(N, sizeof(unsigned));
  memset(Counts, 1, N * sizeof(unsigned));
  while (hasTime())
    for (long Done = 0; Done < All; Done += N)
      checkSame((Count > 1 ? fixed : slow)(Counts, atRunTime(N)),
                0x01010101U * (unsigned)N);
}
