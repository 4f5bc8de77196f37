// The calling thread's CPU time, so that a test's shares do not depend on load.
#include <time.h>

static inline double cpuSeconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return (double)Now.tv_sec + (double)Now.tv_nsec * 1e-9;
}
