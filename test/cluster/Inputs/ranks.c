// usage: ranks [READY]
// Rank R counts to 100 + R, and prints $GREETING. Given READY, it then makes
// the file READY.R and waits to be killed. With -DMPI the ranks are MPI's, and
// otherwise Slurm's.

#include "../../runtime/Inputs/work.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef MPI
#include <mpi.h>
#endif

int main(int argc, char **argv) {
  int Rank = 0;
#ifdef MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &Rank);
#else
  Rank = (int)strtol(getenv("SLURM_PROCID"), NULL, 10);
#endif
  count(100 + Rank);
  burn(0.2);
  printf("%d: %s\n", Rank, getenv("GREETING") ? getenv("GREETING") : "none");
  if (argc > 1) {
    char Name[256];
    snprintf(Name, sizeof(Name), "%s.%d", argv[1], Rank);
    fclose(fopen(Name, "w"));
    pause();
  }
#ifdef MPI
  MPI_Finalize();
#endif
}
