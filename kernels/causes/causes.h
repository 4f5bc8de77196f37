//===- causes.h - Running a kernel of run --explain, or its twin --*- C -*-===//
//
// Each program here has a loop in `slow` that loses its time to one cause, and
// a twin in `fixed` that does not. It runs `fixed` if it is given an argument.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_KERNELS_CAUSES_CAUSES_H
#define LOOPREPORT_KERNELS_CAUSES_CAUSES_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../findings/twins.h"

#include <sys/mman.h>
#include <time.h>

/// Bytes is a multiple of 2 MiB.
static inline void *allocatePages(size_t Bytes, int Huge) {
  void *Memory = aligned_alloc(2 << 20, Bytes);
  madvise(Memory, Bytes, Huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return Memory;
}

/// Whether the process has had under 0.4 s of CPU time since the first call.
static inline int hasTime(void) {
  static clock_t End;
  if (!End)
    End = clock() + (2 * CLOCKS_PER_SEC / 5);
  return clock() < End;
}

#endif // LOOPREPORT_KERNELS_CAUSES_CAUSES_H
