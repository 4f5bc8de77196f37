//===- page-faults.c - A fresh buffer for each frame ----------------------===//
//
// Each frame's buffer goes back to the kernel, which must clear it for the
// next. The twin keeps one buffer.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Pixels = 10 << 20, Frames = 16 };

KERNEL void paint(int *Canvas, int Frame) {
  for (int I = 0; I < Pixels; ++I)
    Canvas[I] = I ^ Frame;
}

KERNEL void paintFixed(int *Canvas, int Frame) {
  for (int I = 0; I < Pixels; ++I)
    Canvas[I] = I ^ Frame;
}

int main(void) {
  int *Kept = allocate(Pixels, sizeof(int));
  paint(Kept, 0);
  for (int Frame = 0; Frame < Frames; ++Frame) {
    int *Fresh = allocate(Pixels, sizeof(int));
    paint(Fresh, Frame);
    paintFixed(Kept, Frame);
    checkSame(Fresh[Pixels - 1], Kept[Pixels - 1]);
    free(Fresh);
  }
  free(Kept);
}
