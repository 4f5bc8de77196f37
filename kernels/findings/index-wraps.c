//===- index-wraps.c - Scaling a row of an image --------------------------===//
//
// The unsigned sum `First + I` might wrap around, so GCC cannot take the
// elements to be consecutive.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void scaleRow(float *Pixels, unsigned First, unsigned Width) {
  for (unsigned I = 0; I < Width; ++I)
    Pixels[First + I] *= 1.5f;
}

KERNEL void scaleRowFixed(float *Pixels, unsigned First, unsigned Width) {
  for (size_t I = 0; I < Width; ++I)
    Pixels[First + I] *= 1.5f;
}

int main(void) {
  long Width = atRunTime(1024);
  float *Out = randomFloats(2 * Width), *Twin = randomFloats(2 * Width);
  for (long I = 0; I < 2 * Width; ++I)
    Twin[I] = Out[I];
  scaleRow(Out, Width, Width);
  scaleRowFixed(Twin, Width, Width);
  checkAllSame(Out, Twin, 2 * Width);
}
