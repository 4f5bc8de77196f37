//===- pages.h - Known numbers of page faults ---------------------*- C -*-===//

#ifndef LOOPREPORT_TEST_RUNTIME_INPUTS_PAGES_H
#define LOOPREPORT_TEST_RUNTIME_INPUTS_PAGES_H

#include "work.h"
#include <sys/mman.h>

/// One loop, which faults once on each of N pages. It gives them back as it
/// goes, and is slow enough for many samples on any machine.
SEPARATE void touch(long N) {
  enum { Page = 4096 };
  volatile char *Pages = mmap(0, N * Page, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(Pages != MAP_FAILED);
  madvise((char *)Pages, N * Page, MADV_NOHUGEPAGE);
  for (long I = 0; I < N; ++I) {
    Pages[I * Page] = 1;
    chew();
    madvise((char *)Pages + I * Page, Page, MADV_DONTNEED);
  }
  munmap((char *)Pages, N * Page);
}

#endif // LOOPREPORT_TEST_RUNTIME_INPUTS_PAGES_H
