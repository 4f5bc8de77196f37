// The tests name these lines.

#include <stdlib.h>

#ifndef ADD
#define ADD __attribute__((noinline))
#endif

float A[1024], B[1024];
volatile unsigned Sink;

ADD static void add(int N) {
  for (int I = 0; I < N; ++I)
    A[I] += B[I];
}

__attribute__((noinline)) void spin(long N) {
  unsigned X = 1;
  for (long I = 0; I < N; ++I)
    X = X * X + (unsigned)I;
  Sink = X;
}

#ifdef EXTRA
__attribute__((noinline)) void extra(int N) {
  for (int I = 0; I < N; ++I)
    Sink = I;
}
#endif

int main(int argc, char **argv) {
  long Rounds = strtol(argv[1], NULL, 10);
  for (long R = 0; R < Rounds; ++R)
    add(1021 + argc);
  spin(strtol(argv[2], NULL, 10));
#ifdef EXTRA
  extra(1000 + argc);
#endif
  return 0;
}
