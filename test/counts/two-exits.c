// A loop with no effect, whose last block leaves it in two ways.
//
// RUN: %check_loops -O0 -O2 '-O3 %avx2' -Os

volatile int Sink;
const char *volatile Text = "....a..b";

__attribute__((noinline)) const char *scan(const char *At) {
  // LOOP: counts == (2, 5 + 3)
  for (;;)
    switch (*At++) {
    case 'a':
      Sink = 1;
      return At;
    case 'b':
      Sink += 2;
      return At;
    default:
      break;
    }
}

int main(void) { scan(scan(Text)); }
