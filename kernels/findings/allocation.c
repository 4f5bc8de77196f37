//===- allocation.c - Scratch space for each row --------------------------===//
//
// Each short row allocates and frees its own scratch space. The twin has one
// for all the rows.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Width = 4, Rows = 1000, Passes = 12000 };

KERNEL __attribute__((weak)) float spread(float *Scratch, const float *Row) {
  Scratch[0] = Row[0] - Row[1];
  Scratch[1] = Row[2] - Row[3];
  return Scratch[0] * Scratch[1];
}

KERNEL void spreads(float *Out, const float *In) {
  for (long Row = 0; Row < Rows; ++Row) {
    float *Scratch = calloc(Width, sizeof(float));
    Out[Row] = Scratch ? spread(Scratch, In + Row * Width) : 0;
    free(Scratch);
  }
}

KERNEL void spreadsFixed(float *Out, const float *In) {
  float *Scratch = allocate(Width, sizeof(float));
  for (long Row = 0; Row < Rows; ++Row)
    Out[Row] = spread(Scratch, In + Row * Width);
  free(Scratch);
}

int main(void) {
  float *In = randomFloats((long)Rows * Width);
  float *Out = randomFloats(Rows), *Twin = randomFloats(Rows);
  for (int Pass = 0; Pass < Passes; ++Pass) {
    spreads(Out, In);
    spreadsFixed(Twin, In);
  }
  checkAllSame(Out, Twin, Rows);
}
