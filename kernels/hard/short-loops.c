//===- short-loops.c - Inner loops of 3 iterations ------------------------===//
//
// The nearest of some centres to each point, in a space whose dimension is
// known only at run time. A count on each entry would cost as much as an
// iteration.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

enum { Centres = 16 };

KERNEL void assign(long *Nearest, const double *Points, const double *Centre,
                   long Count, long Dim) {
  for (long P = 0; P < Count; ++P) {
    double Least = INFINITY;
    for (long C = 0; C < Centres; ++C) {
      double Square = 0;
      for (long D = 0; D < Dim; ++D) {
        double Step = Points[P * Dim + D] - Centre[C * Dim + D];
        Square += Step * Step;
      }
      if (Square < Least) {
        Least = Square;
        Nearest[P] = C;
      }
    }
  }
}

int main(int argc, char **argv) {
  long Repeats = 10000, Dim = 3, Count = 1000;
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30},
                           {"dimension", &Dim, 64}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  // Each point lies just beside a centre.
  double *Centre = allocate(Centres * Dim, sizeof(double));
  double *Points = allocate(Count * Dim, sizeof(double));
  long *Nearest = allocate(Count, sizeof(long));
  for (long I = 0; I < Centres * Dim; ++I)
    Centre[I] = nextRandom();
  for (long I = 0; I < Count * Dim; ++I)
    Points[I] = Centre[I % (Centres * Dim)] + 1e-9;

  for (long R = 0; R < Repeats; ++R)
    assign(Nearest, Points, Centre, Count, Dim);
  for (long P = 0; P < Count; ++P)
    checkClose("centre of point", P, (double)Nearest[P], (double)(P % Centres),
               0);
  printf("short-loops: %ld points of %ld dimensions\n", Count, Dim);
  free(Centre);
  free(Points);
  free(Nearest);
  return 0;
}
