// A real PAPI does the program no harm, though it holds descriptors and needs
// much stack.

// DEFINE: %{count} = %run LOOPREPORT_PAPI=%papi LOOPREPORT_COUNTERS=perf::PAGE-FAULTS
// RUN: ls %papi && %cc %s -o %t -Wl,-z,now

// Threads with little stack come and go, and leave no descriptor behind.
// RUN: %{count} %t threads 2>&1 | count 0
// RUN: %expect COUNTED
// COUNTED: failure("hardware-counters") is None
// COUNTED: event(summary, "perf::PAGE-FAULTS") is not None

// The program closes PAPI's descriptors, and opens a file under their numbers.
// RUN: %{count} %t daemon 2>&1 | FileCheck %s --implicit-check-not=loopreport:
// RUN: %expect CLOSED
// CHECK: loopreport: cannot count events: the program closed PAPI's descriptors
// CLOSED: "closed PAPI's descriptors" in failure("hardware-counters")
// CLOSED: vars(loop("burn").counters) == {} and near(loop("burn").self_s, 0.1)

// Another program inherits none.
// RUN: %{count} %t exec > %t.fds && grep /dev/null %t.fds && not grep perf_event %t.fds

// RUN: %cc %s -o %t -fsanitize=address && %{count} %t fork 2>&1 | count 0
// RUN: %expect COUNTED

#include "Inputs/work.h"
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Numbers = 20 };

static int openDescriptors(void) {
  int Count = 0;
  for (int Fd = 0; Fd < 200; ++Fd)
    Count += fcntl(Fd, F_GETFD) != -1;
  return Count;
}

static void *brief(void *Long) {
  burn(Long ? 0.05 : 0);
  return NULL;
}

static void manyThreads(void) {
  int Before = openDescriptors();
  pthread_attr_t Small;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, PTHREAD_STACK_MIN);
  for (int Round = 0; Round < 50; ++Round) {
    pthread_t Threads[4];
    for (int I = 0; I < 4; ++I)
      pthread_create(&Threads[I], &Small, brief, Round == 0 ? &Small : NULL);
    for (int I = 0; I < 4; ++I)
      pthread_join(Threads[I], NULL);
  }
  assert(openDescriptors() == Before);
}

static void reuseNumbers(const char *Path) {
  for (int Fd = 3; Fd < Numbers; ++Fd) {
    close(Fd);
    assert(open(Path, O_RDONLY) == Fd);
  }
  burn(0.1);
  for (int Fd = 3; Fd < Numbers; ++Fd)
    assert(lseek(Fd, 0, SEEK_CUR) == 0);
}

int main(int Argc, char **Argv) {
  if (strcmp(Argv[1], "threads") == 0)
    manyThreads();
  if (strcmp(Argv[1], "daemon") == 0)
    reuseNumbers(Argv[0]);
  if (strcmp(Argv[1], "exec") == 0 && open("/dev/null", O_RDONLY) >= 0)
    execlp("ls", "ls", "-l", "/proc/self/fd", NULL);
  if (strcmp(Argv[1], "fork") == 0) {
    int Status = 0;
    if (fork() != 0)
      assert(wait(&Status) > 0 && Status == 0);
    burn(0.05);
  }
}
