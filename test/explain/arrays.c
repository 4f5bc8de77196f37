// The arrays of each loop, against their sizes in the source. L1 holds 32 KiB to
// 64 KiB, and L2 at least 256 KiB.
//
// RUN: clang -O2 %avx2 %flags %s -o %t
// RUN: rm -rf %t.p && loopreport run --explain -o %t.p %t
// RUN: %checker report %t.p %s
// RUN: loopreport %t.p --format json > %t.json && %valid %t.json
// RUN: loopreport %t.p --loop arrays.c:44 | FileCheck %s
//
// The same from GCC, at fixed addresses that the sandbox's own must give way to.
// RUN: gcc -O2 -g %avx2 -no-pie %s -o %t
// RUN: rm -rf %t.p && loopreport run --explain -o %t.p setarch -R %t
// RUN: %checker report %t.p %s

#include <immintrin.h>
#include <time.h>

enum { Small = 1024, Large = 24 * 1024 };
#define KERNEL __attribute__((noinline, used))

_Alignas(64) int Few[Small], Many[Large], Order[Small];
_Alignas(64) struct {
  int Used, Others[7];
} Records[Large / 8];
_Alignas(64) _Thread_local int Own[Small / 2];
volatile int Sink, Size = Large;

// EXPECT: [(a.name, a.footprint_bytes, a.level, a.stores) for a in loop('both').memory] == [('Many[i]', 98304, 'L2', True), ('Few[i & 1023]', 4096, 'L1', False)]
// EXPECT: loop('both').memory[0].line_use_pct > 95
// EXPECT: not any(a.footprint_is_partial for a in loop('both').memory)
KERNEL void both(int N) {
#pragma GCC unroll 1
  for (int i = 0; i < N; ++i) {
    Many[i] += Few[i & 1023];
    __asm__("");
  }
}

// Two members of 4 bytes lie in each line of 64.
// EXPECT: abs(loop('members').memory[0].line_use_pct - 12.5) < 0.5
// CHECK: Data      Records[i].Used: 98 KB, from L2 at {{[0-9.]+}} GB/s, using {{12|13}}% of each line
KERNEL int members(int N) {
  int Sum = 0;
  for (int i = 0; i < N; ++i) {
    Sum += Records[i].Used;
    __asm__("");
  }
  return Sum;
}

// A gather's lanes count, but not those that its mask turns off: the even ones
// read the first half of Few, and the odd ones would read far past it.
// EXPECT: sorted(a.footprint_bytes for a in loop('gathers').memory) == [2048, 4096]
KERNEL __m256i gathers(int N) {
  __m256i Sum = _mm256_setzero_si256(), Even = _mm256_set1_epi64x(0xffffffff);
#pragma GCC unroll 1
  for (int i = 0; i < N; i += 8)
    Sum = _mm256_mask_i32gather_epi32(Sum, Few, *(__m256i *)&Order[i], Even, 4);
  return Sum;
}

// Samples tie a function to its caller, and the division makes sure of some.
KERNEL int lookUp(int Index) { return Own[Index] / (Index + 1); }
int (*volatile LookUp)(int) = lookUp;

// What a function with no loop reads belongs to the loop that calls it.
// EXPECT: 2048 in [a.footprint_bytes for a in loop('calls').memory]
KERNEL int calls(int N) {
  int Sum = 0;
  for (int i = 0; i < N; ++i)
    Sum += LookUp(i);
  return Sum;
}

int main(void) {
  for (int i = 0; i < Small; ++i)
    Order[i] = i % 2 ? 1 << 28 : i / 2;
  // The trace goes on past the clock's system call.
  while (clock() < CLOCKS_PER_SEC / 2)
    for (int Round = 0; Round < 8; ++Round) {
      both(Size);
      for (int Pass = 0; Pass < 8; ++Pass)
        Sink = members(Size / 8);
      for (int Pass = 0; Pass < 16; ++Pass)
        Sink = gathers(Size / 24)[0] + (Pass % 2 ? calls(Size / 48) : 0);
    }
}
