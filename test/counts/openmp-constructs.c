// Under any construct, a loop has the iterations of a serial run, and the loops
// that hand out its chunks have no row.
//
// RUN: %check_loops '-O0 -fopenmp' '-O2 -fopenmp' '-O3 %avx2 -fopenmp -g -w'
// RUN: loopreport %t.profile --format json | %python -c "import json, sys; \
// RUN:   loops = json.load(sys.stdin)['loops']; \
// RUN:   assert not [x for x in loops if x['function'] == 'withoutLoops'], loops"

float X[4000], Product = 1;
volatile int Size = 40;

void nonRectangular(int N) {
  // LOOP: iterations == 40 * 41 // 2 and flops == iterations
#pragma omp parallel for collapse(2) num_threads(2)
  for (int I = 0; I < N; ++I)
    for (int J = I; J < N; ++J)
      X[(I * N) + J] += 1;

  // LOOP: iterations == 10 * 11 * 12 // 6
#pragma omp parallel master taskloop collapse(3) num_threads(2)
  for (int I = 0; I < N / 4; ++I)
    for (int J = 0; J <= I; ++J)
      for (int K = 0; K <= J; ++K)
        X[(I * 100) + (J * 10) + K] += 1;

  // The user's own test skips no iteration.
  // LOOP: iterations == 40 * 40
#pragma omp parallel for collapse(2) num_threads(2)
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < N; ++J)
      if (J >= I)
        X[(I * N) + J] += 1;
}

void teams(int N) {
  // LOOP: iterations == 40 and len(rows) == 1
#pragma omp teams distribute parallel for num_teams(2)
  for (int I = 0; I < N; ++I)
    X[I] += 1;

  // LOOP: iterations == 40 and len(rows) == 1
#pragma omp target teams distribute parallel for simd dist_schedule(           \
        static, 3) if (parallel : N > 99)
  for (int I = 0; I < N; ++I)
    X[I] += 1;

  // LOOP: iterations == 5
#pragma omp teams distribute num_teams(2)
  for (int I = 0; I < N / 8; ++I) {
    // LOOP: iterations == 5 * 40
#pragma omp parallel for num_threads(2)
    for (int J = 0; J < N; ++J)
      X[(I * N) + J] += 1;
  }
}

void copies(int N) {
  // LOOP: counts == (1, 40) and len(rows) == 1
#pragma omp simd if (N > 99)
  for (int I = 0; I < N; ++I)
    X[I] += 1;

  // LOOP: iterations == 40 and len(rows) == 1
#pragma omp parallel for reduction(* : Product) num_threads(2)
  for (int I = 0; I < N; ++I)
    Product *= X[I];

#pragma omp tile sizes(16)
  // LOOP: sorted(str(row["iterations"]) for row in rows) == ["40", "None"]
  for (int I = 0; I < N; ++I)
    X[I] += 1;
}

void untied(int N) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task untied
  // LOOP: counts == (1, 40) and flops == 40 and status == "loop"
  for (int I = 0; I < N; ++I) {
    X[I] += 1;
#pragma omp taskyield
  }
}

void withoutLoops(void) {
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    X[0] += 1;
#pragma omp section
#pragma omp atomic
    Product *= 3;
  }
}

int main(void) {
  nonRectangular(Size);
  teams(Size);
  copies(Size);
  untied(Size);
  withoutLoops();
}
