// A loop's time in the kernel is told from its time in user code, with a perf
// event and without one. The program prints the kernel's own count of faults.

// RUN: %cc %s -o %t
// RUN: %run %t > %t.profile.out && %expect
// RUN: %run %t %t && %expect TICKS

// EXPECT: loop("touch").system_s > 0.6 * loop("touch").self_s > 0
// EXPECT: 0.7 < loop("touch").page_faults / printed() < 1.1
// EXPECT: loop("zeros").system_s > 0.6 * loop("zeros").self_s > 0 and loop("zeros").page_faults < 100
// EXPECT: loop("compute").system_s < 0.15 * loop("compute").self_s

// A kernel that ticks faster than the samples come cannot tell.
// TICKS: loop("touch").system_s is None or loop("touch").system_s > 0.6 * loop("touch").self_s > 0
// TICKS: loop("compute").system_s is None or loop("compute").system_s < 0.15 * loop("compute").self_s

#include "Inputs/refuse.h"
#include "Inputs/work.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { Size = 1 << 22, Page = 4096 };

SEPARATE void touch(volatile char *Pages) {
  for (long I = 0; I < Size; I += Page)
    Pages[I] = 1;
}

SEPARATE void zeros(char *Pages, double End) {
  int Zeros = open("/dev/zero", O_RDONLY);
  while (before(End) && read(Zeros, Pages, Size) > 0) {
  }
}

SEPARATE void compute(void) {
  for (volatile long I = 0; I < 1000000; ++I) {
  }
}

static long faults(void) {
  struct rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_minflt;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    refuse(SYS_perf_event_open, EACCES);
    execl(argv[1], argv[1], NULL);
  }
  char *Pages = mmap(NULL, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(Pages, Size, MADV_NOHUGEPAGE);
  long Before = faults();
  for (double End = cpuSeconds() + 0.4; before(End);) {
    madvise(Pages, Size, MADV_DONTNEED);
    touch(Pages);
  }
  printf("%ld\n", faults() - Before);
  for (double End = cpuSeconds() + 0.2; before(End);)
    compute();
  zeros(Pages, cpuSeconds() + 0.2);
}
