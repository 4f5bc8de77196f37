// usage: paced PARALLEL_SECONDS SERIAL_SECONDS
//
// Works for set CPU times, so that what the tests expect does not depend on the
// machine.

#include "../../runtime/Inputs/work.h"

#include <omp.h>
#include <stdlib.h>

SEPARATE void parallel(double Seconds) {
  double End = cpuSeconds() + Seconds / omp_get_num_threads();
  while (before(End))
    chew();
}

SEPARATE void serial(double Seconds) {
  double End = cpuSeconds() + Seconds;
  while (before(End))
    chew();
}

int main(int argc, char **argv) {
  assert(argc == 3);
#pragma omp parallel
  parallel(strtod(argv[1], NULL));
  serial(strtod(argv[2], NULL));
  return 0;
}
