// Control flow that leaves little room for a counter.
//
// RUN: %check_loops %levels '-O2 -rdynamic %thin' '-O2 -rdynamic %full'

#include <setjmp.h>

#define KEEP __attribute__((noinline))

volatile int Sink;
int Ints[200];

KEEP void computedGoto(const unsigned char *Code) {
  static void *const Handlers[] = {&&Fill, &&Step, &&Stop};
  goto *Handlers[*Code++];
Fill:
  // The jump may lead straight to the header, leaving no room for a counter.
  // LOOP: counts == (2, 2 * 37) or "computed goto" in uncounted_reason
  for (int I = 0; I < Ints[0]; ++I)
    Sink = I;
  goto *Handlers[*Code++];
Step:
  Sink = 1;
  // LOOP: counts == (2, 2 * 37)
  for (int I = 0; I < Ints[0]; ++I)
    Sink = I;
  goto *Handlers[*Code++];
Stop:;
}

KEEP void interpreter(const unsigned char *Code) {
  static void *const Handlers[] = {&&One, &&Two, &&Stop};
  goto *Handlers[*Code++];
One:
  // The dispatch is a loop, named after the first line that it can repeat.
  // LOOP: counts == (1, 5)
  Sink = 1;
  goto *Handlers[*Code++];
Two:
  Sink = 2;
  goto *Handlers[*Code++];
Stop:;
}

KEEP void asmGoto(int N) {
  // LOOP: counts == (1, 37)
  for (int I = 0; I < N; ++I) {
    __asm__ goto("test %0, %0; jz %l1" ::"r"(I & 1) : "cc" : Next);
    Sink = I;
  Next:;
  }
}

KEEP int mustTail(int N, int Rounds) {
  // LOOP: counts == (3, 3 * 37)
  for (int I = 0; I < N; ++I)
    Sink = I;
  if (Rounds == 1)
    return 0;
  __attribute__((musttail)) return mustTail(N, Rounds - 1);
}

KEEP void irreducible(int N) {
  int I = 0;
  if (N & 1)
    goto Middle;
  // LOOP: counts == (None, None) and "jumps into its middle" in uncounted_reason
  while (I < N) {
    Sink = I;
  Middle:
    // LOOP: counts == (37, 37 * 37)
    for (int J = 0; J < N; ++J)
      Sink = J;
    ++I;
  }
}

KEEP void madeOfGotos(int N) {
Again:
  // LOOP: counts == (1, 37)
  Sink = N;
  if (--N > 0)
    goto Again;
}

__attribute__((pure)) KEEP int pureSum(int N) {
  int Sum = 0;
  // LOOP: counts == (2, 37 + 36)
  for (int I = 0; I < N; ++I)
    Sum += Ints[I];
  return Sum;
}

static jmp_buf Back;
KEEP void leaveAt(int Value) {
  if (Value == 2)
    longjmp(Back, 1);
}

KEEP void jumpsOutOfUnrolled(void) {
  // LOOP: counts == (1, 3)
  for (int I = 0; I < 4; ++I)
    leaveAt(I);
}

KEEP int jumpsOutOfReordered(const int *Others) {
  int Sum = 0;
  // SLP reorders the unrolled code around the calls.
  // LOOP: counts == (1, 6)
  for (int I = 7; I >= 0; --I) {
    Sum += Others[I] * Ints[I];
    leaveAt(I);
  }
  return Sum;
}

KEEP void jumpsPastHoisted(int N) {
  for (int Round = 1; Round <= N; ++Round) {
    if (Round & 1)
      leaveAt(Round);
    else
      leaveAt(Round);
    int I = 0;
    // The two calls become one, in the block where this starts.
    // LOOP: counts in [(1, 2), (None, None)]
    for (;;) {
      if (I++ >= Round)
        break;
      leaveAt(Sink);
    }
  }
}

int main(void) {
  volatile int N = 37;
  Ints[0] = N;
  static const unsigned char Code[] = {0, 1, 1, 0, 2};
  const unsigned char *volatile Start = Code;
  computedGoto(Start);
  interpreter(Start);
  asmGoto(N);
  mustTail(N, 3);
  irreducible(N);
  madeOfGotos(N);
  Sink = pureSum(N) + pureSum(N - 1);
  if (!setjmp(Back))
    jumpsOutOfUnrolled();
  if (!setjmp(Back))
    Sink = jumpsOutOfReordered(Ints + N);
  Sink = 0;
  if (!setjmp(Back))
    jumpsPastHoisted(N);
}
