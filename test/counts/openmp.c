// An OpenMP loop is one row, at its pragma, whatever the schedule.
//
// RUN: %check_loops '-O0 -fopenmp' '-O2 -fopenmp' '-O3 %avx2 -fopenmp -g'

float X[2000];
volatile int Size = 1003;

int main(void) {
  int N = Size;
  // LOOP: counts == (2, 1003) and flops == 1003 and function == "main"
  // LOOP: (regions[0]["first"], regions[0]["last"]) == (line, line + 2)
#pragma omp parallel for num_threads(2)
  for (int I = 0; I < N; ++I)
    X[I] += 1;

  // LOOP: counts == (11, 1003) and len(rows) == 1
#pragma omp parallel for num_threads(2) schedule(dynamic, 100)
  for (int I = 0; I < N; ++I)
    X[I] += 1;

  // LOOP: counts == (11, 1003) and len(rows) == 1
#pragma omp parallel for num_threads(2) schedule(static, 100)
  for (int I = 0; I < N; ++I)
    X[I] += 1;

  // LOOP: counts == (1, 1003) and flops == 1003
#pragma omp simd
  for (int I = 0; I < N; ++I)
    X[I] += 1;
}
