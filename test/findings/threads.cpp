// A serial loop is imbalanced only beside a team of threads, and is shared out
// only if its iterations are independent. Each phase takes a fixed CPU time.
//
// RUN: clang++ -O2 %flags -pthread %s -o %t.helper
// RUN: rm -rf %t.alone && LOOPREPORT_OUTPUT=%t.alone %t.helper
// RUN: loopreport %t.alone --format json > %t.json && %marked %s helper < %t.json
// RUN: not grep '"imbalanced"' %t.json
//
// RUN: clang++ -O2 %flags -fopenmp %s -o %t.team
// RUN: rm -rf %t.both && OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive LOOPREPORT_OUTPUT=%t.both %t.team
// RUN: loopreport %t.both --format json | %marked %s team

// clang-format off
#include <ctime>
#include <thread>
#include <vector>

#define KERNEL __attribute__((noinline))
constexpr long Size = 1 << 18;
float Values[Size];
volatile long Sink;

KERNEL void forSeconds(double Seconds, void (*Work)()) {
  auto Now = [] {
    timespec Time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
    return Time.tv_sec + 1e-9 * Time.tv_nsec;
  };
  for (double End = Now() + Seconds; Now() < End;)
    Work();
}

KERNEL void spin() {
#pragma omp parallel for
  for (long I = 0; I < 16 * Size; ++I)
    Sink = I;
}

KERNEL void append() {
  for (int Round = 0; Round < 1000; ++Round) {
    std::vector<long> Numbers;
    for (long I = 0; I < 40; ++I) // NEVER: parallel for GIVES: `Numbers.reserve\(n\)`
      Numbers.push_back(I * Round); // NOLINT(performance-inefficient-vector-operation)
    Sink = Numbers[Round % 40];
  }
}

KERNEL void recur() {
  for (long I = 1; I < Size; ++I) // NEVER: parallel for GIVES(team): imbalanced: .*other work
    Values[I] = 0.5f * Values[I - 1] + 1;
}

KERNEL void square() {
  float Value;
  long Sum = 0;
  for (long I = 0; I < Size; ++I) { // GIVES(team): parallel for reduction\(\+:Sum\) private\(Value\)`
    Value = Values[I] / (1 + Values[I]);
    Sum += static_cast<long>(Value * Value);
  }
  Sink = Sum;
}

int main() {
#ifdef _OPENMP
  forSeconds(0.1, spin);
#else
  std::thread(forSeconds, 0.1, spin).join();
#endif
  for (auto *Work : {append, recur, square})
    forSeconds(0.25, Work);
}
