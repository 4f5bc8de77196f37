//===- nbody.c - Gravity between all pairs of bodies ----------------------===//
//
// Leapfrog steps over an array of structures. The inner loop has a square root,
// a division, three reductions and strided loads. The check is that energy,
// which comes from the potential and not from the forces, is conserved.
//
//===----------------------------------------------------------------------===//

#include "kernel.h"

/// Added to every squared distance. It bounds the force in a close encounter,
/// and makes a body's pull on itself zero.
static const double Softening = 0.0625;
static const double TimeStep = 1e-3;

typedef struct {
  double X, Y, Z;
  double VX, VY, VZ;
  double Mass;
} Body;

KERNEL void accelerate(Body *Bodies, long Count, double Time) {
  for (long I = 0; I < Count; ++I) {
    double AX = 0, AY = 0, AZ = 0;
    for (long J = 0; J < Count; ++J) {
      double DX = Bodies[J].X - Bodies[I].X;
      double DY = Bodies[J].Y - Bodies[I].Y;
      double DZ = Bodies[J].Z - Bodies[I].Z;
      double Squared = DX * DX + DY * DY + DZ * DZ + Softening;
      double Pull = Bodies[J].Mass / (Squared * sqrt(Squared));
      AX += Pull * DX;
      AY += Pull * DY;
      AZ += Pull * DZ;
    }
    Bodies[I].VX += Time * AX;
    Bodies[I].VY += Time * AY;
    Bodies[I].VZ += Time * AZ;
  }
}

KERNEL void drift(Body *Bodies, long Count, double Time) {
  for (long I = 0; I < Count; ++I) {
    Bodies[I].X += Time * Bodies[I].VX;
    Bodies[I].Y += Time * Bodies[I].VY;
    Bodies[I].Z += Time * Bodies[I].VZ;
  }
}

static double squaredLength(double X, double Y, double Z) {
  return X * X + Y * Y + Z * Z;
}

static double totalEnergy(const Body *Bodies, long Count) {
  double Energy = 0;
  for (const Body *A = Bodies; A < Bodies + Count; ++A) {
    Energy += A->Mass * squaredLength(A->VX, A->VY, A->VZ) / 2;
    for (const Body *B = Bodies; B < A; ++B) {
      double Squared = squaredLength(A->X - B->X, A->Y - B->Y, A->Z - B->Z);
      Energy -= A->Mass * B->Mass / sqrt(Squared + Softening);
    }
  }
  return Energy;
}

int main(int argc, char **argv) {
  long Count = 1024, Steps = 200;
  const Argument Args[] = {{"bodies", &Count, 1 << 24},
                           {"steps", &Steps, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  // A turning cloud with a total mass of about 1. It also expands, so that the
  // forces do work from the first step and a wrong one shows in the energy.
  Body *Bodies = allocate(Count, sizeof(Body));
  for (Body *B = Bodies; B < Bodies + Count; ++B) {
    B->X = nextRandom();
    B->Y = nextRandom();
    B->Z = nextRandom();
    B->VX = (B->X - B->Y) / 3;
    B->VY = (B->Y + B->X) / 3;
    B->VZ = B->Z / 3;
    B->Mass = (1 + nextRandom() / 2) / (double)Count;
  }

  double Before = totalEnergy(Bodies, Count);
  for (long Step = 0; Step < Steps; ++Step) {
    drift(Bodies, Count, TimeStep / 2);
    accelerate(Bodies, Count, TimeStep);
    drift(Bodies, Count, TimeStep / 2);
  }
  double After = totalEnergy(Bodies, Count);

  // Leapfrog's error in energy is of order TimeStep^2, and does not build up.
  checkClose("energy after step", Steps, After, Before,
             20 * TimeStep * TimeStep);
  double Checksum = 0;
  for (const Body *B = Bodies; B < Bodies + Count; ++B)
    Checksum += B->X + B->Y + B->Z;
  printf("nbody: %ld bodies, %ld steps, checksum %.9g\n", Count, Steps,
         Checksum);

  free(Bodies);
  return 0;
}
