// The test before a loop, and the code around that, are not the loop's time.
//
// RUN: for level in -O0 -O2 '-O3 %avx2'; do \
// RUN:   clang $level %flags %s -o %t; rm -rf %t.profile; LOOPREPORT_OUTPUT=%t.profile %t; \
// RUN:   %expect %t.profile 'loop(19).entries == 0 and loop(19).total_s == 0' \
// RUN:     'loop(19).findings == [] and loop(27).total_s > 0.5 * run.cpu_s'; \
// RUN: done
//
// Nor do they go to a loop that is entered once in millions of calls.
// RUN: rm -rf %t.profile && LOOPREPORT_OUTPUT=%t.profile %t once
// RUN: %expect %t.profile 'loop(19).entries == 1 and loop(19).coverage_pct < 5'

unsigned long Values[64], By = 40;
volatile unsigned long Sink;

__attribute__((noinline)) void tail(unsigned long Count) {
  unsigned long Sum = 0;
  // The divisions that give its bound take most of the time.
  for (unsigned long I = 0, Last = Count / By / By / By / By; I < Last; ++I)
    Sum += Values[I];
  Sink = Sum;
}

int main(int argc, char **argv) {
  if (argc > 1)
    tail(6000000);
  for (long Call = 0; Call < 20000000; ++Call)
    tail(Call & 0xffff);
}
