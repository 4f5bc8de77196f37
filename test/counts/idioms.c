// LLVM 22 gives these code with other trips than the source's. A count is right
// or absent.
//
// RUN: %check_loops -O2 '-O3 %avx2' '-Os %avx2'

#include <math.h>
#include <stdint.h>

#define KEEP __attribute__((noinline))

float X[64] = {[20] = NAN}, Y[64];
int Keys[512] = {[77] = 1};
volatile int Size = 37;
volatile uint32_t Sink;

KEEP float greatest(const float *Values, int N) {
  float Most = 0;
  // LOOP: counts in [(2, 2 * 37), (None, None)]
  for (int I = 0; I < N; ++I)
    Most = fmaxf(Most, Values[I]);
  return Most;
}

KEEP int search(void) {
  // LOOP: counts in [(1, 78), (None, None)]
  for (int I = 0; I < 512; ++I)
    if (Keys[I])
      return I;
  return -1;
}

KEEP uint32_t checksum(uint32_t Sum) {
  // LOOP: counts in [(1, 32), (None, None)]
  for (int Bit = 0; Bit < 32; ++Bit)
    Sum = Sum & 1 ? Sum >> 1 ^ 0xedb88320 : Sum >> 1;
  return Sum;
}

int main(void) {
  Sink = (uint32_t)(greatest(X, Size) + greatest(Y, Size));
  Sink = checksum(search());
}
