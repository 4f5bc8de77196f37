//===- crowd.c - Threads that run generated loops -------------------------===//
//
// usage: crowd THREADS FUNCTIONS MICROSECONDS [ROUNDS]
//
// In each round, the threads all start. Each then calls so many of the
// generated functions, again and again for so much CPU time. It prints the KiB
// that were resident when the last round's threads had all done so.
//
//===----------------------------------------------------------------------===//

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MostThreads = 8000, StackBytes = 1 << 17, Length = 256 };

extern void (*const Functions[])(float *, const float *, int);

static long NumFunctions, Microseconds;
static pthread_barrier_t Together;

static long cpuMicroseconds(void) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec * 1000000 + Now.tv_nsec / 1000;
}

static void *work(void *Unused) {
  float A[Length] = {0}, B[Length] = {0};
  do
    for (long I = 0; I < NumFunctions; ++I)
      Functions[I](A, B, Length);
  while (Microseconds && cpuMicroseconds() < Microseconds);
  pthread_barrier_wait(&Together);
  pthread_barrier_wait(&Together);
  return Unused;
}

static void printResident(void) {
  FILE *Status = fopen("/proc/self/smaps_rollup", "r");
  char Line[256];
  while (Status && fgets(Line, sizeof(Line), Status))
    if (Line[0] == 'R' && Line[1] == 's')
      printf("%ld\n", strtol(Line + 4, NULL, 10));
  if (Status)
    fclose(Status);
}

int main(int argc, char **argv) {
  long Threads = argc > 3 ? strtol(argv[1], NULL, 10) : -1;
  if (Threads < 0 || Threads > MostThreads)
    return 2;
  NumFunctions = strtol(argv[2], NULL, 10);
  Microseconds = strtol(argv[3], NULL, 10);
  pthread_barrier_init(&Together, NULL, Threads + 1);
  static pthread_t Started[MostThreads];
  pthread_attr_t Small;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, StackBytes);
  for (long Left = argc > 4 ? strtol(argv[4], NULL, 10) : 1; Left > 0; --Left) {
    for (long T = 0; T < Threads; ++T)
      if (pthread_create(&Started[T], &Small, work, NULL) != 0)
        return 2;
    pthread_barrier_wait(&Together);
    if (Left == 1)
      printResident();
    pthread_barrier_wait(&Together);
    for (long T = 0; T < Threads; ++T)
      pthread_join(Started[T], NULL);
  }
  return 0;
}
