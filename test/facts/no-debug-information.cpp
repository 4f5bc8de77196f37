// Without lines, a loop is named by function and ordinal, and still counted.
//
// RUN: %python %S/Inputs/list-loops.py %s %t '-O0 -g0 -fopenmp' | FileCheck %s
// RUN: %python %S/Inputs/list-loops.py %s %t '-O2 -g0 -fopenmp' | FileCheck %s
//
// With -Rpass alone, Clang tracks lines but would emit none.
// RUN: %python %S/Inputs/list-loops.py %s %t '-O2 -g0 -fopenmp -Rpass=none' \
// RUN:   | FileCheck %s --check-prefix=TRACKED

#define KEEP extern "C" __attribute__((noinline))

volatile int Sink;

// CHECK:      forms 1 line=None 1 37
// CHECK-NEXT: forms 2 line=None 36 666
// CHECK-NEXT: forms 3 line=None None None
// CHECK-NEXT: forms 4 line=None 1 38
// CHECK-NEXT: forms 5 line=None 1 37
// TRACKED:    forms 1 line=[[@LINE+2]] 1 37
KEEP void forms(int N) {
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < I; ++J)
      Sink = J;
  int Left = N;
  while (Left > 0 && Sink >= 0)
    Sink = --Left;
  for (;;) {
    if (!(Left < N))
      break;
    Sink = ++Left;
  }
  do
    Sink = --Left;
  while (Left > 0);
}

// CHECK-NEXT: parallel 1 line=None 2 37
KEEP void parallel(int N) {
#pragma omp parallel for num_threads(2)
  for (int I = 0; I < N; ++I)
    Sink = I;
}

struct Countdown {
  int Left;
  ~Countdown() { Sink = Left; }
  explicit operator bool() const { return Left > 0; }
};

// CHECK-NEXT: unclear 1 line=None None None
KEEP void unclear(int N) {
  while (Countdown Now{N--})
    Sink = Now.Left;
}

int main() {
  volatile int N = 37;
  forms(N);
  parallel(N);
  unclear(N);
}
