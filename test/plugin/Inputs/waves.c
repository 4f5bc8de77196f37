#include <math.h>

volatile double Sink;
volatile int Rare;

__attribute__((noinline)) double waves(long Count) {
  double Sum = 0;
  for (long I = 0; I < Count; ++I) {
    Sum = (Sum / 1.5) + (double)I;
    if (__builtin_expect(Rare, 0))
      Sum = sin(Sum);
  }
  return Sum;
}

int main(void) {
  Sink = waves(50000000);
  return 0;
}
