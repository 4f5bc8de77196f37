// A loop that is handed out in chunks is one row, with the figures of its body.
// An atomic update is no loop of its own.
//
// RUN: %check_static 'gcc -g -O3 -fopenmp %avx2 -c' 'clang -g -O3 -fopenmp %avx2 -c' \
// RUN:   "clang -O3 -fopenmp %avx2 -c %flags"

// Compilers differ on whether its line is the directive's, so all is on one.
#define CHUNKED _Pragma("omp parallel for schedule(static, 64)")
#define REDUCED _Pragma("omp parallel for simd reduction(+ : Sum)")

// clang-format off
void chunks(double *Values, int N) {
  // LOOP: vectorized and vector_ratio_pct == 100 and "expensive-fp" in found
  CHUNKED for (int I = 0; I < N; ++I) Values[I] /= 3;
}

double total(const double *Values, int N) {
  double Sum = 0;
  // LOOP: vectorized and strides["unit"] == 1
  REDUCED for (int I = 0; I < N; ++I) Sum += Values[I];
  return Sum;
}
