// The disk is full from the start, or fills in mid-run. The program has the
// kernel refuse its own requests for space, since a small file system would
// take root.

// RUN: %cc %s -o %t && clang -O2 %s -o %t.plain
// RUN: %run %t.plain %t 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: test -z "$(ls %t.profile)"
// RUN: %run %t 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect
// CHECK: loopreport: cannot {{write to|extend}} {{.*}}: No space left on device
// CHECK: done
// EXPECT: counts("count") == (None, None) and failure("counters")

#include "Inputs/work.h"
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { Threads = 64 };
static pthread_barrier_t All;
static volatile int Trips = 41;

static void fillDisk(void) {
  struct sock_filter Steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fallocate, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSPC),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog Filter = {sizeof(Steps) / sizeof(*Steps), Steps};
  assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter) == 0);
}

static void *work(void *Unused) {
  count(Trips);
  pthread_barrier_wait(&All);
  return NULL;
}

int main(int Argc, char **Argv) {
  fillDisk();
  if (Argc > 1)
    return execv(Argv[1], Argv + 1);
  pthread_t Thread;
  pthread_barrier_init(&All, NULL, Threads + 1);
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Thread, NULL, work, NULL);
  work(NULL);
  puts("done");
}
