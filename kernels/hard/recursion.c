//===- recursion.c - Deep recursion through a loop ------------------------===//
//
// Sums a tree that is a long spine with a few leaves at each level, so that
// every sample has thousands of frames to unwind.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

enum { Fanout = 3 };

typedef struct Node {
  long Weight;
  long Count;
  struct Node *Children;
} Node;

KERNEL long total(const Node *Root) {
  long Sum = Root->Weight;
  for (long I = 0; I < Root->Count; ++I)
    Sum += total(&Root->Children[I]);
  return Sum;
}

int main(int argc, char **argv) {
  long Repeats = 4000, Depth = 10000;
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30},
                           {"depth", &Depth, 50000}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  long Count = 1 + Depth * Fanout;
  Node *All = allocate(Count, sizeof(Node));
  for (long I = 0; I < Count; ++I)
    All[I].Weight = I;
  for (long Level = 0; Level < Depth; ++Level) {
    All[Level * Fanout].Count = Fanout;
    All[Level * Fanout].Children = &All[1 + Level * Fanout];
  }

  for (long R = 0; R < Repeats; ++R) {
    All->Weight = R;
    checkClose("sum of repeat", R, (double)(2 * (total(All) - R)),
               (double)(Count * (Count - 1)), 0);
  }
  printf("recursion: %ld levels\n", Depth);
  free(All);
  return 0;
}
