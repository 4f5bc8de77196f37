//===- threads.c - Two threads in one loop --------------------------------===//
//
// Each counts the set bits of its own numbers, one bit at a time. Counters that
// the threads shared would fight over a cache line, or lose counts.
//
//===----------------------------------------------------------------------===//

#include "../kernel.h"

#include <pthread.h>

enum { Bits = 12, Threads = 2 };

static long Repeats = 20000;

KERNEL long countBits(unsigned End) {
  long Count = 0;
  for (unsigned Number = 0; Number < End; ++Number)
    for (unsigned Rest = Number; Rest; Rest >>= 1)
      Count += Rest & 1;
  return Count;
}

static void *work(void *Unused) {
  volatile unsigned End = 1u << Bits;
  // Each bit is set in half of the numbers.
  for (long R = 0; R < Repeats; ++R)
    checkClose("bits of repeat", R, (double)countBits(End), Bits << (Bits - 1),
               0);
  return Unused;
}

int main(int argc, char **argv) {
  const Argument Args[] = {{"repeats", &Repeats, 1 << 30}};
  parseArguments(argc, argv, Args, COUNT_OF(Args));

  pthread_t Started[Threads];
  for (int T = 0; T < Threads; ++T)
    if (pthread_create(&Started[T], NULL, work, NULL) != 0) {
      fprintf(stderr, "cannot start a thread\n");
      return ExitCannotRun;
    }
  for (int T = 0; T < Threads; ++T)
    pthread_join(Started[T], NULL);
  printf("threads: %d threads\n", Threads);
  return 0;
}
