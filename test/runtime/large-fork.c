// A process with 1 GiB in use forks, and runs `system` and `popen`. Each takes
// longer than a sampling period, and must not be restarted for ever.

// RUN: %cc %s -o %t && %run %t && %expect
// EXPECT: run.processes == 2 and run.complete and counts("count") == (2, 2 * 1009)
// EXPECT: near(loop("burn").self_s, 2 * 0.1)

#include "Inputs/work.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int One = 1;

int main(void) {
  enum { Size = 1 << 30, Page = 4096 };
  volatile char *Heap = mmap(NULL, Size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(Heap != MAP_FAILED);
  // Reading maps the kernel's page of zeros, so fork has all the page tables to
  // copy, yet the test needs no memory.
  madvise((char *)Heap, Size, MADV_NOHUGEPAGE);
  Heap[0] = 1;
  for (long I = Page; I < Size; I += Page)
    (void)Heap[I];

  int Status = 0;
  if (fork() != 0) {
    assert(wait(&Status) > 0 && Status == 0);
    // NOLINTNEXTLINE(bugprone-command-processor)
    assert(system("exit 3") == 3 << 8 && pclose(popen("true", "r")) == 0);
  }
  count(1009 * One);
  burn(0.1);
}
