//===- stalled.c - Following a list through memory ------------------------===//
//
// The list is larger than the caches, and each step waits for a load. The twin
// has the values in an array.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

#include <time.h>

typedef struct {
  int Next;
  /// With these, a node fills a cache line.
  int Values[15];
} Node;

KERNEL long total(const Node *Nodes, long N) {
  long Sum = 0;
  int At = 0;
  for (long I = 0; I < N; ++I) {
    Sum += Nodes[At].Values[0];
    At = Nodes[At].Next;
  }
  return Sum;
}

KERNEL long totalFixed(const int *Values, long N) {
  long Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += Values[I];
  return Sum;
}

int main(void) {
  long N = atRunTime(1 << 21);
  int *Next = randomCycle(N), *Values = allocate(N, sizeof(int));
  Node *Nodes = allocate(N, sizeof(Node));
  for (long I = 0; I < N; ++I) {
    Nodes[I].Next = Next[I];
    Nodes[I].Values[0] = Values[I] = (int)(I % 7);
  }
  long Expected = totalFixed(Values, N);
  // Two seconds are enough for the samples.
  clock_t End = clock() + 2 * CLOCKS_PER_SEC;
  while (clock() < End)
    checkSame((double)total(Nodes, atRunTime(N)), (double)Expected);
}
