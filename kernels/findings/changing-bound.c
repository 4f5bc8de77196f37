//===- changing-bound.c - Brightening an image ----------------------------===//
//
// A store of a byte may change anything, so the size is loaded again in each
// iteration.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

typedef struct {
  long Width, Size;
} Shape;

KERNEL void brighten(uint8_t *Pixels, const Shape *Image) {
  for (long I = 0; I < Image->Size; ++I)
    Pixels[I] += 3;
}

KERNEL void brightenFixed(uint8_t *Pixels, const Shape *Image) {
  long Size = Image->Size;
  for (long I = 0; I < Size; ++I)
    Pixels[I] += 3;
}

int main(void) {
  Shape Image = {64, atRunTime(4096)};
  uint8_t *Out = allocate(Image.Size, 1), *Twin = allocate(Image.Size, 1);
  brighten(Out, &Image);
  brightenFixed(Twin, &Image);
  for (long I = 0; I < Image.Size; ++I)
    checkSame(Out[I], Twin[I]);
}
