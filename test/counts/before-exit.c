// A loop that the optimizer merges into the block that ends the run.
//
// RUN: %check_loops -O0 -O2 '-O3 %avx2' -Os

#include <stdlib.h>

unsigned Values[64];

int main(void) {
  // LOOP: counts == (1, 33)
  for (int I = 1; I <= 33; ++I)
    Values[I + 1] = Values[I] + 1;
  // LOOP: counts == (1, 1)
  for (int I = 0; I >= 0; --I)
    Values[I] = 1;
  exit(0);
}
