//===- stencil.c - The heat equation on a cube, with seven points ---------===//
//
// Explicit time steps on a grid with fixed boundary values. The starting field
// is a linear slope, which a step leaves alone, plus the grid's slowest sine
// wave, which a step multiplies by a known factor. That gives the exact answer
// at every point.
//
//===----------------------------------------------------------------------===//

#include "kernel.h"

/// Diffusivity x time step / spacing^2. The scheme is stable up to 1/6.
static const double Rate = 0.125;
static const double Pi = 3.14159265358979323846;

/// Side counts the boundary points, which are not written.
KERNEL void diffuse(double *Next, const double *U, long Side) {
  long Plane = Side * Side;
  for (long Z = 1; Z < Side - 1; ++Z)
    for (long Y = 1; Y < Side - 1; ++Y)
      for (long X = 1; X < Side - 1; ++X) {
        long I = Z * Plane + Y * Side + X;
        double Around = U[I - 1] + U[I + 1] + U[I - Side] + U[I + Side] +
                        U[I - Plane] + U[I + Plane];
        Next[I] = U[I] + Rate * (Around - 6 * U[I]);
      }
}

/// Returns the field after Steps steps, from the closed form.
static double *exactField(long Side, long Steps) {
  double Angle = Pi / (double)(Side - 1);
  double Amplitude = pow(1 - 6 * Rate * (1 - cos(Angle)), (double)Steps);
  double *Wave = allocate(Side, sizeof(double));
  for (long I = 0; I < Side; ++I)
    Wave[I] = sin(Angle * (double)I);

  double *Field = allocate(Side * Side * Side, sizeof(double));
  for (long Z = 0; Z < Side; ++Z)
    for (long Y = 0; Y < Side; ++Y)
      for (long X = 0; X < Side; ++X)
        Field[(Z * Side + Y) * Side + X] =
            (double)(X + 2 * Y + 4 * Z) / (double)Side +
            Amplitude * Wave[X] * Wave[Y] * Wave[Z];
  free(Wave);
  return Field;
}

int main(int argc, char **argv) {
  long Interior = 64, Steps = 4000;
  const Argument Args[] = {{"points-per-side", &Interior, 1 << 11},
                           {"steps", &Steps, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  long Side = Interior + 2;
  double *U = exactField(Side, 0);
  double *Next = exactField(Side, 0);
  for (long Step = 0; Step < Steps; ++Step) {
    diffuse(Next, U, Side);
    double *Previous = U;
    U = Next;
    Next = Previous;
  }

  double *Exact = exactField(Side, Steps);
  double Checksum = 0;
  for (long I = 0; I < Side * Side * Side; ++I) {
    checkClose("point", I, U[I], Exact[I], 1e-9);
    Checksum += U[I];
  }
  printf("stencil: %ld^3 points, %ld steps, checksum %.12g\n", Interior, Steps,
         Checksum);

  free(U);
  free(Next);
  free(Exact);
  return 0;
}
