//===- subnormals.c - Echoes that die away --------------------------------===//
//
// The echoes fade into subnormal numbers, and rounding keeps them there. The
// twin sets an echo to zero before that.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

enum { Echoes = 512, Steps = 500000 };

KERNEL void fade(double *Level, double Damping) {
  for (long I = 0; I < Echoes; ++I)
    Level[I] /= Damping;
}

KERNEL void fadeFixed(double *Level, double Damping) {
  for (long I = 0; I < Echoes; ++I)
    Level[I] = (Level[I] < 1e-300 ? 0 : Level[I]) / Damping;
}

int main(void) {
  static double Level[Echoes], Twin[Echoes];
  double Damping = 1 + 1.0 / (double)atRunTime(8);
  for (long I = 0; I < Echoes; ++I)
    Level[I] = Twin[I] = 1e-280;
  for (long Step = 0; Step < Steps; ++Step) {
    fade(Level, Damping);
    fadeFixed(Twin, Damping);
  }
  checkSame(Level[0], Twin[0]);
}
