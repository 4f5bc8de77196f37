//===- many-paths.c - Listing the days over three limits ------------------===//
//
// Three tests in a row make eight paths. The twin has no branch.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void listDays(long *restrict Days, long *restrict Counts,
                     const float *Weather, long N) {
  long Hot = 0, Wet = 0, Windy = 0;
  for (long I = 0; I < N; ++I) {
    if (Weather[I] > 2)
      Days[Hot++] = I;
    if (Weather[N + I] > 2)
      Days[N + Wet++] = I;
    if (Weather[2 * N + I] > 2)
      Days[2 * N + Windy++] = I;
  }
  Counts[0] = Hot;
  Counts[1] = Wet;
  Counts[2] = Windy;
}

KERNEL void listDaysFixed(long *restrict Days, long *restrict Counts,
                          const float *Weather, long N) {
  long Hot = 0, Wet = 0, Windy = 0;
  for (long I = 0; I < N; ++I) {
    Days[Hot] = I;
    Hot += Weather[I] > 2;
    Days[N + Wet] = I;
    Wet += Weather[N + I] > 2;
    Days[2 * N + Windy] = I;
    Windy += Weather[2 * N + I] > 2;
  }
  Counts[0] = Hot;
  Counts[1] = Wet;
  Counts[2] = Windy;
}

int main(void) {
  long N = atRunTime(1000), Counts[3], TwinCounts[3];
  float *Weather = randomFloats(3 * N);
  long *Days = allocate(3 * N, sizeof(long)),
       *Twin = allocate(3 * N, sizeof(long));
  listDays(Days, Counts, Weather, N);
  listDaysFixed(Twin, TwinCounts, Weather, N);
  for (long List = 0; List < 3; ++List) {
    checkSame((double)Counts[List], (double)TwinCounts[List]);
    for (long I = 0; I < Counts[List]; ++I)
      checkSame((double)Days[List * N + I], (double)Twin[List * N + I]);
  }
}
