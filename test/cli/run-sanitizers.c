// Sanitized programs start under `loopreport run`, are sampled, and report only
// their own faults. GCC's sanitizers are shared libraries, and Clang's are not.

// RUN: for CC in gcc clang; do for KIND in address,undefined thread; do \
// RUN:   $CC -O1 -g -fsanitize=$KIND %s -o %t && rm -rf %t.profile \
// RUN:   && loopreport run -o %t.profile %t 2> %t.stderr && count 1 < %t.stderr \
// RUN:   && %checker report %t.profile %s || exit 1; \
// RUN: done; done
// EXPECT: run.complete and near(function("burn").total_s, 2 * 0.1)

// The user's own options still hold.
// RUN: gcc -g -fsanitize=address %s -o %t && rm -rf %t.profile
// RUN: ASAN_OPTIONS=exitcode=9 loopreport run -o %t.profile %t overflow \
// RUN:   2> %t.stderr && exit 1 || test $? = 9
// RUN: grep heap-buffer-overflow %t.stderr

#include "../runtime/Inputs/work.h"
#include <pthread.h>
#include <stdlib.h>

static void *work(void *Unused) {
  burn(0.1);
  return NULL;
}

int main(int argc, char **argv) {
  volatile char *Bytes = malloc(2);
  Bytes[argc] = 1;
  free((void *)Bytes);

  pthread_t Thread;
  pthread_create(&Thread, NULL, work, NULL);
  work(NULL);
  return pthread_join(Thread, NULL);
}
