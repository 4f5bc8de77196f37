// Rates above the kernel's tick, which is at most 1,000 Hz.
//
// RUN: %cc %s -o %t
//
// The interrupts take up to half of the time, and no loop gets theirs.
// RUN: %run LOOPREPORT_FREQUENCY=5000 %t short 2>&1 | count 0
// RUN: %expect SHORT
// SHORT: 0.6 * 400 < loop("burn").samples <= 1.05 * 400
// SHORT: 0.4 * 0.08 < loop("burn").self_s < 0.08
// SHORT: 2000 < summary.sample_rate_hz <= 5250 and run.frequency == 5000
//
// Not unless it is asked for.
// RUN: %run %t short && %expect DEFAULT
// DEFAULT: loop("burn").samples <= 2 * 80 and summary.sample_rate_hz <= 1200
//
// Time in the kernel goes to the loop that enters it, and not to the next one.
// RUN: %run LOOPREPORT_FREQUENCY=5000 %t kernel && %expect KERNEL
// KERNEL: 0.7 < loop("clear").self_s / loop("burn").self_s < 1.5
//
// Threads and children are sampled as fast, no sleep is cut short, and no
// descriptor stays open. The program goes on at the highest rate, with deep
// stacks too.
// RUN: %run LOOPREPORT_FREQUENCY=5000 %t others && %expect OTHERS
// OTHERS: loop("burn").samples > 0.6 * 5 * 400
// RUN: %run LOOPREPORT_FREQUENCY=1000000 %t others && %expect MOST
// MOST: 2000 < summary.sample_rate_hz <= 21000
//
// Where the call is refused, the tick still samples.
// RUN: %run LOOPREPORT_FREQUENCY=5000 %t refuse %t others 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=loopreport
// CHECK: loopreport: cannot sample faster than the kernel's tick: perf_event_open: Permission denied; using the tick
// RUN: %expect REFUSED
// REFUSED: 20 < loop("burn").samples <= 5 * 81

#include "Inputs/refuse.h"
#include "Inputs/work.h"
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

SEPARATE void clear(int Zeros, double Seconds) {
  static char Buffer[1 << 22];
  for (double End = cpuSeconds() + Seconds; before(End);)
    assert(read(Zeros, Buffer, sizeof(Buffer)) > 0);
}

SEPARATE void *burnBriefly(void *Unused) {
  burn(0.08);
  return Unused;
}

SEPARATE void descend(int Depth) {
  if (Depth)
    descend(Depth - 1);
  else
    for (int I = 0; I < 2000; ++I)
      chew();
  __asm__ volatile("");
}

static void others(void) {
  pthread_t Thread;
  for (int I = 0; I < 3; ++I)
    assert(!pthread_create(&Thread, NULL, burnBriefly, NULL) &&
           !pthread_join(Thread, NULL));
  int Status = 0;
  if (fork() == 0) {
    burnBriefly(NULL);
    _exit(0);
  }
  assert(wait(&Status) > 0 && Status == 0);
  burnBriefly(NULL);
  for (int I = 0; I < 1000; ++I)
    assert(usleep(10) == 0);
  char Link[64] = "";
  assert(readlink("/proc/self/fd/3", Link, 63) < 0 || !strstr(Link, "perf"));
  descend(20000);
}

int main(int argc, char **argv) {
  assert(argc > 1);
  if (!strcmp(argv[1], "refuse")) {
    refuse(SYS_perf_event_open, EACCES);
    return execv(argv[2], argv + 2);
  }
  if (!strcmp(argv[1], "short"))
    burnBriefly(NULL);
  if (!strcmp(argv[1], "others"))
    others();
  if (!strcmp(argv[1], "kernel")) {
    int Zeros = open("/dev/zero", O_RDONLY);
    for (int I = 0; I < 250; ++I) {
      clear(Zeros, 0.002);
      burn(0.002);
    }
  }
}
