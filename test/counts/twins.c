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
// RUN: loopreport %t.p --loop twins.c:57 | grep -E 'sub.*-(0x)?1\b.*counter'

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

int main(void) {
  same(Rows, Three);
  same(Rows, Eleven);
  different(Rows, Three);
  X[50] = 1;
  cutShort(Rows, Three);
  for (unsigned Number = 0; Number < 256; ++Number)
    Sink = bits(Number);
}
