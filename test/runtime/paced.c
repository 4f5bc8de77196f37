// A program whose frame is as long as the kernel's tick, so that every tick
// finds it in the same loop. Two loops with the same body must split the time
// as they split the iterations, 25:75 on an idle machine. The bound is five
// standard errors.

// RUN: %cc %s -o %t
// RUN: %run %t spin && %expect QUARTER SURE
// QUARTER: abs((a := loop("first")).self_s / (a.self_s + (b := loop("second")).self_s) - a.iterations / (a.iterations + b.iterations)) < 0.16
// SURE: failure("sample-timing") is None and summary.unsampled_s < 0.15 * run.cpu_s

// It sleeps until each frame, in a thread of a child that has closed all its
// descriptors. No sleep is cut short. A sandbox allows perf events.
// RUN: %run %t sandbox %t sleep && %expect QUARTER SURE

// Only ticks can place time in the kernel. The report says so, and the loop
// that stays out of the kernel gets none of it.
// RUN: %run %t kernel && %expect KERNEL
// KERNEL: "in the kernel" in failure("sample-timing")
// KERNEL: 0.5 < (b := loop("second")).self_s / b.iterations / ((c := loop("burn")).self_s / c.iterations) < 1.8

// Without perf events, the report alone says that the shares are unsure. A
// sandbox that kills for the call does not kill the program.
// RUN: for HOW in refuse kill; do %run %t $HOW %t steady 2>&1 | count 0 \
// RUN:   && %expect UNSURE || exit; done
// UNSURE: "shares of time are unsure" in failure("sample-timing")
// UNSURE: "allow perf_event_open" in failure("sample-timing")
// UNSURE: near(loop("burn").self_s, 0.3) and run.complete
// RUN: %run %t kill-later && %expect LATER
// LATER: near(loop("burn").self_s, 0.3) and run.complete

// Before Linux 5.9, a tick's signal cuts short the system call that it comes
// in. There, no tick in the kernel signals, and that time is no loop's.
// RUN: %run setarch --uname-2.6 %t phases && %expect OLD
// RUN: %run setarch --uname-2.6 %t refuse %t phases && %expect OLD
// OLD: loop("clear").self_s < 0.05 and near(loop("burn").self_s, 0.2)
// OLD: near(summary.unsampled_s, 0.2)

#include "Inputs/refuse.h"
#include "Inputs/work.h"
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static long FrameNs;
static volatile int Chews = 10;

static long nowNs(void) { return (long)(seconds(CLOCK_MONOTONIC) * 1e9); }

SEPARATE void first(int Times) {
  for (int I = 0; I < Times; ++I)
    chew();
}

SEPARATE void second(int Times) {
  for (int I = 0; I < Times; ++I)
    chew();
  __asm__ volatile("nop");
}

static void readZeros(size_t Size) {
  static char Buffer[1 << 22];
  static int Zeros;
  Zeros = Zeros ? Zeros : open("/dev/zero", O_RDONLY);
  assert(read(Zeros, Buffer, Size) > 0);
}

SEPARATE void clear(double Seconds) {
  for (double End = cpuSeconds() + Seconds; before(End);)
    readZeros(1 << 22);
}

static void *sleepUntilEachFrame(void *Unused) {
  for (double End = cpuSeconds() + 0.75; before(End);) {
    first(Chews * 12);
    second(Chews * 36);
    long Next = (nowNs() / FrameNs + 1) * FrameNs;
    struct timespec Until = {Next / 1000000000, Next % 1000000000};
    assert(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &Until, NULL) == 0);
  }
  return Unused;
}

static void inThread(void *(*Routine)(void *)) {
  pthread_t Thread;
  assert(!pthread_create(&Thread, NULL, Routine, NULL) &&
         !pthread_join(Thread, NULL));
}

static void *steady(void *Unused) {
  burn(0.3);
  return Unused;
}

int main(int Argc, char **Argv) {
  struct timespec Tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &Tick);
  FrameNs = Tick.tv_nsec;
  const char *Mode = Argv[1];
  if (Argc > 2) {
    refuse(strcmp(Mode, "sandbox") ? SYS_perf_event_open : SYS_reboot,
           strcmp(Mode, "kill") ? EPERM : 0);
    return execv(Argv[2], Argv + 2);
  }

  int InKernel = !strcmp(Mode, "kernel");
  if (InKernel || !strcmp(Mode, "spin"))
    for (double End = cpuSeconds() + 0.75; before(End);) {
      if (nowNs() % FrameNs >= FrameNs * (InKernel ? 5 : 2) / 8)
        second(Chews);
      else if (InKernel)
        readZeros(1 << 20);
      else
        first(Chews);
    }
  if (InKernel)
    burn(0.15);
  int Status = 0;
  if (!strcmp(Mode, "sleep") && fork() == 0) {
    closefrom(3);
    inThread(sleepUntilEachFrame);
  }
  if (!strcmp(Mode, "kill-later"))
    refuse(SYS_perf_event_open, 0);
  if (!strcmp(Mode, "steady") || !strcmp(Mode, "kill-later"))
    inThread(steady);
  if (!strcmp(Mode, "phases")) {
    clear(0.2);
    burn(0.2);
  }
  wait(&Status);
  return Status != 0;
}
