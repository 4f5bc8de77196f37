//===- integer-divide.c - Sorting keys into buckets -----------------------===//
//
// Each key takes a division by the same number. The twin multiplies.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Keys = 1000, Passes = 100000 };

KERNEL void scatter(uint32_t *restrict Bucket, const uint32_t *Key,
                    uint32_t Buckets) {
  for (long I = 0; I < Keys; ++I)
    Bucket[I] = Key[I] % Buckets;
}

KERNEL void scatterFixed(uint32_t *restrict Bucket, const uint32_t *Key,
                         uint32_t Buckets) {
  uint64_t Multiplier = UINT64_MAX / Buckets + 1;
  for (long I = 0; I < Keys; ++I)
    Bucket[I] = (__uint128_t)(Multiplier * Key[I]) * Buckets >> 64;
}

int main(void) {
  static uint32_t Key[Keys], Bucket[Keys], Twin[Keys];
  for (uint32_t I = 0; I < Keys; ++I)
    Key[I] = I * 2654435761U;
  for (uint32_t Pass = 0; Pass < Passes; ++Pass) {
    scatter(Bucket, Key, 2 + Pass % Keys);
    scatterFixed(Twin, Key, 2 + Pass % Keys);
    checkSame(Bucket[Pass % Keys], Twin[Pass % Keys]);
  }
}
