// Loops that are counted by how far a variable got: up, down, by pointer, and
// with several ways out.
//
// RUN: %check_loops %levels '-O3 %avx2' '-O2 -fPIC' '-O2 %thin'

#define KEEP __attribute__((noinline))

long Values[3000];
volatile long Sink;

KEEP void byThrees(long From, long To) {
  // LOOP: counts == (2, 100 + 1)
  for (long I = From; I != To; I += 3)
    Sink = I;
}

KEEP void downward(const long *At, const long *Last) {
  // LOOP: counts == (2, 250 + 7)
  for (; At != Last; At -= 4)
    Sink = *At;
}

KEEP long find(long Wanted, long Stop, long Count) {
  // LOOP: counts == (4, 11 + 21 + 50 + 1)
  for (long I = 0; I < Count; I += 2) {
    if (Values[I] == Wanted)
      return I;
    Sink = I;
    if (Values[I + 1] == Stop)
      break;
  }
  return -1;
}

KEEP void longSteps(long To) {
  // LOOP: counts == (1, 5)
  for (long I = 0; I != To; I += 1L << 60)
    Sink = I;
}

int main(void) {
  for (long I = 0; I < 3000; ++I)
    Values[I] = I;
  byThrees(Sink - 150, 150);
  byThrees(7, 10);
  downward(Values + 1000, Values);
  downward(Values + 29, Values + 1);
  Sink = find(20, -1, 100) + find(-1, 41, 100) + find(-1, -1, 100);
  Sink = find(0, 1, 100);
  longSteps(5L << 60);
  return 0;
}
