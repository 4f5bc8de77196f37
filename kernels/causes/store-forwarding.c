//===- store-forwarding.c - A word that is changed a byte at a time -------===//
//
// Each step stores one byte of the state, and loads all eight. The twin stores
// all eight.
//
//===----------------------------------------------------------------------===//

#include "causes.h"

typedef union {
  uint64_t Word;
  uint8_t Bytes[8];
} State;

KERNEL void slow(volatile State *Hash, long N) {
  for (long I = 0; I < N; ++I)
    Hash->Bytes[0] = (uint8_t)(Hash->Word + I);
}

KERNEL void fixed(volatile State *Hash, long N) {
  for (long I = 0; I < N; ++I)
    Hash->Word = (uint8_t)(Hash->Word + I);
}

int main(int Count, char **Words) {
  (void)Words;
  long N = atRunTime(100001);
  while (hasTime()) {
    State Hash = {0};
    (Count > 1 ? fixed : slow)(&Hash, N);
    checkSame((double)Hash.Word, (double)(N * (N - 1) / 2 % 256));
  }
}
