//===- tiny-functions.c - Hot functions that are one short loop -----------===//
//
// Looks up short words in a hash table. Each call has to find the thread's
// counters for a handful of iterations.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

enum { Words = 512, Slots = 2048, Longest = 9 };

KERNEL unsigned hash(const char *Word) {
  unsigned Sum = 2166136261u;
  for (; *Word; ++Word)
    Sum = (Sum ^ (unsigned char)*Word) * 16777619u;
  return Sum;
}

KERNEL int areEqual(const char *A, const char *B) {
  for (; *A && *A == *B; ++A)
    ++B;
  return *A == *B;
}

/// The slot that holds Word, or the empty one where it would go.
KERNEL const char **find(const char **Table, const char *Word) {
  unsigned Slot = hash(Word) % Slots;
  while (Table[Slot] && !areEqual(Table[Slot], Word))
    Slot = (Slot + 1) % Slots;
  return &Table[Slot];
}

int main(int argc, char **argv) {
  long Repeats = 80000;
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  // Their first two letters make the words differ.
  static char Text[Words][Longest + 1];
  static const char *Table[Slots];
  for (int W = 0; W < Words; ++W) {
    for (int I = 0; I < 3 + W % (Longest - 2); ++I)
      Text[W][I] = (char)('a' + (I == 0 ? W % 26 : I == 1 ? W / 26 : I));
    *find(Table, Text[W]) = Text[W];
  }

  long Found = 0;
  for (long R = 0; R < Repeats; ++R) {
    __asm__ volatile("" : : "r"(Table) : "memory");
    for (int W = 0; W < Words; ++W)
      Found += *find(Table, Text[W]) == Text[W];
  }
  checkClose("words found", 0, (double)Found, (double)(Repeats * Words), 0);
  printf("tiny-functions: %ld lookups\n", Found);
  return 0;
}
