// A loop whose condition holds another, so that one place ends the inner loop
// and starts an iteration of the outer one.
//
// RUN: %check_loops -O0 -O2 '-O3 %avx2' -Os

int Digits[8];
volatile int Sink, Places = 3, Most = 2;

static inline int advance(int Count, int Limit) {
  // LOOP: counts == (27, 27 + 9 + 3)
  for (int I = 0; I != Count; ++I) {
    if (Digits[I] != Limit) {
      ++Digits[I];
      return 1;
    }
    Digits[I] = 0;
  }
  return 0;
}

int main(void) {
  // LOOP: counts == (1, 3 * 3 * 3 - 1)
  while (advance(Places, Most))
    Sink = 1;
}
