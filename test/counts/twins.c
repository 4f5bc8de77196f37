// The copies of an unrolled loop share counters only where they go the same
// way, and a short loop that has no known trip count counts in a register.
//
// RUN: %check_loops -O1 -O2 '-O3 %avx2'
//
// Each of the 8 copies of the inner loop would add its entries and its trips.
// RUN: clang -O3 %flags -S -emit-llvm %s -o - | sed -n '/^define.* @same(/,/^}/p' > %t.ll
// RUN: test $(grep -c 'fmuladd' %t.ll) -ge 16 && test $(grep -c 'asm "addq $1' %t.ll) -le 8
//
// RUN: clang -O2 %flags %s -o %t && rm -rf %t.p && LOOPREPORT_OUTPUT=%t.p %t
// RUN: loopreport %t.p --loop twins.c:60 | grep -E 'sub.*-(0x)?1\b.*counter'

#include <setjmp.h>
#include <signal.h>

#define KEEP __attribute__((noinline))

double X[4000], Out[100];
volatile long Rows = 100, Three = 3, Eleven = 11, Sink;

KEEP void same(long N, long Dim) {
  for (long P = 0; P < N; ++P) {
    double Sum = 0;
#pragma unroll
    for (long C = 0; C < 8; ++C)
      // LOOP: counts == (2 * 800, 800 * (3 + 11)) and flops == 2 * 800 * 14
      for (long D = 0; D < Dim; ++D)
        Sum += X[P * Dim + D] * X[C * Dim + D];
    Out[P] = Sum;
  }
}

KEEP void different(long N, long Dim) {
  for (long P = 0; P < N; ++P) {
    double Sum = 0;
#pragma unroll
    for (long C = 0; C < 4; ++C) {
      // LOOP: counts == (75 * 3 + 25 * 2, 75 * 6 + 25 * 5)
      for (long D = C; D < Dim; ++D)
        Sum += X[P + D];
      if (P % 4 == 0 && C == 1)
        break;
    }
    Out[P] = Sum;
  }
}

KEEP void cutShort(long N, long Dim) {
  for (long P = 0; P < N; ++P)
#pragma unroll
    for (long C = 0; C < 4 && X[P + C] == 0; ++C)
      // LOOP: counts == (400 - (1 + 2 + 3 + 4), 3 * 390)
      for (long D = 0; D < Dim; ++D)
        Out[D] += 1;
}

KEEP long bits(unsigned Rest) {
  long Count = 0;
  // LOOP: counts == (255, sum(n.bit_length() for n in range(256)))
  for (; Rest; Rest >>= 1)
    Count += Rest & 1;
  return Count;
}

// The cycle through both labels is inside the `do`, but is no loop to LLVM.
KEEP const char *tangled(const char *At) {
  char C = 0;
  do {
    if (C & 1)
      goto Second;
  First:
    ++At;
  Second:
    C = *At++;
    if (C & 2)
      goto First;
    // LOOP: counts == (3, 6)
    for (int K = 0; K < 2; ++K)
      ++At;
    C = *At;
    if (C & 12)
      goto First;
  } while (C);
  return At;
}

KEEP void faults(volatile int *A, volatile int *B, long N, long Steps) {
  if (N <= 0)
    return;
  for (long T = 0; T < Steps; ++T) {
#pragma nounroll
    for (long I = 0; I < N; ++I)
      A[I] = 1;
#pragma nounroll
    // LOOP: counts[1] == 0
    for (long I = 0; I < N; ++I)
      B[I] = 2;
  }
}

static sigjmp_buf Back;
static void leave(int Signal) { siglongjmp(Back, Signal); }

int main(void) {
  static const char Text[16] = {[4] = 4, [8] = 4};
  const char *volatile Start = Text;
  Start = tangled(Start);
  signal(SIGSEGV, leave);
  int *volatile Nowhere = 0;
  if (!sigsetjmp(Back, 1))
    faults(Nowhere, Nowhere, Rows, Rows);
  same(Rows, Three);
  same(Rows, Eleven);
  different(Rows, Three);
  X[50] = 1;
  cutShort(Rows, Three);
  for (unsigned Number = 0; Number < 256; ++Number)
    Sink = bits(Number);
}
