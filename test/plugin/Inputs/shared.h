// An inline function that several objects define.

#pragma once

extern volatile int Sink;

__attribute__((noinline)) inline void shared(float *Values, int N) {
  for (int I = 0; I < N; ++I)
    Values[I] += 1;
}
