//===- tlb-misses.c - One line in each of 6,144 pages ---------------------===//
//
// The lines take 384 KiB, but the TLB does not hold that many pages. The twin
// has the same list in huge pages.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

enum { Pages = 6144, IntsInPage = 1024, IntsInLine = 16 };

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

/// The lines are spread over all sets of the caches.
static int placeOf(int Page) {
  return (Page * IntsInPage) + ((Page + (Page / 64)) % 64 * IntsInLine);
}

int main(int Count, char **Words) {
  (void)Words;
  size_t Bytes = sizeof(int) * Pages * IntsInPage;
  int *Order = randomCycle(Pages), *Next = allocatePages(Bytes, Count > 1);
  for (int Page = 0; Page < Pages; ++Page)
    Next[placeOf(Page)] = placeOf(Order[Page]);
  while (hasTime())
    checkSame((Count > 1 ? fixed : slow)(Next, atRunTime(10L * Pages)), 0);
}
