// Threads that sleep, and a thread that moves between CPUs, are seen to.

// RUN: %cc %s -o %t
// RUN: %run %t sleepers && %expect IDLE
// RUN: %run not --crash %t killed && %expect IDLE
// IDLE: re.match("[34] of 4 threads were mostly off the CPU", failure("idle-threads"))

// Threads that have ended are not idle.
// RUN: %run %t ended && %expect ENDED
// ENDED: "threads were" not in (failure("idle-threads") or "")

// It prints how many CPUs it took turns on.
// RUN: %run %t moving > %t.profile.out && %expect MOVING
// MOVING: (failure("migration") is not None) == (printed() == 2)
// RUN: %run %t pinned && %expect PINNED
// PINNED: failure("migration") is None

#define _GNU_SOURCE
#include "Inputs/work.h"
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void *rest(void *Forever) {
  if (Forever)
    pause();
  return NULL;
}

static void pin(int Cpu) {
  cpu_set_t Set;
  CPU_ZERO(&Set);
  CPU_SET(Cpu, &Set);
  sched_setaffinity(0, sizeof(Set), &Set);
}

static void wander(int MostCpus) {
  cpu_set_t Allowed;
  sched_getaffinity(0, sizeof(Allowed), &Allowed);
  int Cpus[2];
  int Count = 0;
  for (int Cpu = 0; Cpu < CPU_SETSIZE && Count < MostCpus; ++Cpu)
    if (CPU_ISSET(Cpu, &Allowed))
      Cpus[Count++] = Cpu;
  for (int Turn = 0; Turn < 40; ++Turn) {
    pin(Cpus[Turn % Count]);
    burn(0.02);
  }
  printf("%d\n", Count);
}

int main(int argc, char **argv) {
  char Mode = argv[1][0];
  if (Mode == 'm' || Mode == 'p') {
    wander(Mode == 'm' ? 2 : 1);
    return 0;
  }
  pthread_t Threads[3];
  for (int I = 0; I < 3; ++I)
    pthread_create(&Threads[I], NULL, rest, Mode == 'e' ? NULL : argv);
  burn(0.5);
  if (Mode == 'k')
    raise(SIGKILL);
}
