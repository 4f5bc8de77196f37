//===- refuse.h - A sandbox that refuses one system call ----------*- C -*-===//

#ifndef LOOPREPORT_TEST_RUNTIME_INPUTS_REFUSE_H
#define LOOPREPORT_TEST_RUNTIME_INPUTS_REFUSE_H

#include <assert.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/// From now on Call fails with Error or, if that is 0, kills the process.
static void refuse(int Call, int Error) {
  struct sock_filter Steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K,
               Error ? SECCOMP_RET_ERRNO | Error : SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog Filter = {sizeof(Steps) / sizeof(*Steps), Steps};
  assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter) == 0);
}

#endif // LOOPREPORT_TEST_RUNTIME_INPUTS_REFUSE_H
