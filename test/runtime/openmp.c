// The threads of an OpenMP team are counted and sampled.

// RUN: %cc -fopenmp %s -o %t
// RUN: %run OMP_WAIT_POLICY=passive %t && %expect
// EXPECT: counts("count") == (3, 1000 + 1001 + 1002)
// EXPECT: near(loop("burn").self_s, 3 * 0.1) and loop("burn").threads == 3

#include "Inputs/work.h"
#include <omp.h>

int main(void) {
#pragma omp parallel num_threads(3)
  {
    count(1000 + omp_get_thread_num());
    burn(0.1);
  }
}
