//===- memory-latency.c - Following a list that is larger than L2 ---------===//
//
// Each step needs the load before it, at an address that is random. The twin's
// list is in the order of memory, so prefetchers run ahead of it. Both lie in
// huge pages, which the TLB holds.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

KERNEL int slow(const int *Next, long Steps) {
  int At = 0;
  for (long I = 0; I < Steps; ++I)
    At = Next[At];
  return At;
}

KERNEL int fixed(const int *Next, long Steps) {
  int At = 0;
  for (long I = 0; I < Steps; ++I)
    At = Next[At];
  return At;
}

int main(int Count, char **Words) {
  (void)Words;
  long N = atRunTime(3 << 19);
  int *Order = randomCycle(N),
      *Next = allocatePages(N * sizeof(int), /*Huge=*/1);
  for (long I = 0; I < N; ++I)
    Next[I] = Count > 1 ? (int)((I + 1) % N) : Order[I];
  while (hasTime())
    checkSame((Count > 1 ? fixed : slow)(Next, atRunTime(N)), 0);
}
