// A library with one loop to count and one to time.

#include "work.h"

void work(int N) {
  volatile int Sink;
  for (int I = 0; I < N; ++I)
    Sink = I;
  (void)Sink;
}

void spin(double Seconds) {
  for (double End = cpuSeconds() + Seconds; before(End);)
    chew();
}
