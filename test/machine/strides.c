// Strides are the source's, whichever compiler unrolls or widens the loop.
//
// RUN: %check_static 'gcc -g -O1 -c %avx2' 'gcc -g -O2 -c %avx2' \
// RUN:   'gcc -g -O3 -funroll-loops -c %avx2' 'gcc -g -Os -c %avx2' \
// RUN:   'gcc -g -O3 -c -march=skylake-avx512 -mprefer-vector-width=512' \
// RUN:   'clang -g -O1 -c %avx2' 'clang -g -O2 -c ' 'clang -g -O3 -c %avx2' \
// RUN:   'clang -g -O3 -c -march=znver3' 'clang -g -Os -c %avx2'

#include <immintrin.h>

struct Block {
  short Scale;
  signed char Values[32];
};

void unit(float *restrict Out, const float *P, const float *Q, int N) {
  // LOOP: streams == {"unit": 3} and access_efficiency_pct == 100
  for (int I = 0; I < N; ++I)
    Out[I] += P[I] * Q[N - I];
}

double backwards(const double *P, const double *Q, int N) {
  double Sum = 0;
  // LOOP: streams == {"unit": 2} and "fp-reduction-order" in found
  for (int I = 0; I < N; ++I)
    Sum += P[N - 1 - I] * Q[I];
  return Sum;
}

__attribute__((noinline)) double square(double X) { return X * X; }
double From[1024], Into[1024];

void acrossCalls(void) {
  // LOOP: streams == {"unit": 2} and "calls" in found
  for (int I = 0; I < 1024; ++I)
    Into[I] = square(From[I]);
}

void aligned(double *restrict Out, const double *restrict In, int N) {
  Out = __builtin_assume_aligned(Out, 64);
  In = __builtin_assume_aligned(In, 64);
  // LOOP: streams == {"unit": 2} and (mix["masked"] or not mix["unaligned_loads"])
  for (int I = 0; I < N; ++I)
    Out[I] += In[I] * 2;
}

struct Point {
  float X, Y, Z, W;
};

void members(float *restrict Out, const struct Point *In, int N) {
  // LOOP: streams == {"unit": 1, "constant": 1}
  for (int I = 0; I < N; ++I)
    Out[I] = In[I].X * 2;
  // LOOP: streams == {"unit": 2}
  for (int I = 0; I < N; ++I)
    Out[I] += In[I].X * In[I].Y + In[I].Z * In[I].W;
}

void neighbours(double *restrict Out, const double *In, int N) {
  // LOOP: streams == {"unit": 2}
  for (int I = 1; I < N; ++I)
    Out[I] = In[I - 1] + In[I + 1];
}

double column(const double (*Rows)[128], int N) {
  double Sum = 0;
  for (int J = 0; J < N; ++J)
    // LOOP: streams == {"constant": 1} and access_efficiency_pct == 75
    // LOOP: any("1,024" in f["message"] or "1024" in f["message"] for f in findings)
    for (int I = 0; I < N; ++I)
      Sum += Rows[I][J];
  return Sum;
}

double unknown(const double *In, int N, int Width) {
  double Sum = 0;
  // LOOP: streams == {"unknown": 1} and access_efficiency_pct == 50
  for (int I = 0; I < N; ++I)
    Sum += In[(long)I * Width];
  return Sum;
}

void indirect(double *restrict Out, const double *In, const int *Where, int N) {
  // LOOP: streams == {"unit": 2, "indirect": 1}
  for (int I = 0; I < N; ++I)
    Out[I] = In[Where[I]] + 1;
}

__attribute__((target("avx2"))) void byHand(float *Values, int N) {
  // LOOP: streams == {"unit": 1} and vectorized and lanes == 8
  // LOOP: vector_ratio_pct == 100 and "constant-stride" not in found
  for (int I = 0; I + 16 <= N; I += 16) {
    _mm256_storeu_ps(Values + I, _mm256_sqrt_ps(_mm256_loadu_ps(Values + I)));
    _mm256_storeu_ps(Values + I + 8,
                     _mm256_sqrt_ps(_mm256_loadu_ps(Values + I + 8)));
  }
}

__attribute__((target("avx2"))) __m256i blocks(const struct Block *In, int N) {
  __m256i Sum = _mm256_setzero_si256();
  // LOOP: streams == {"unit": 1}
  for (int I = 0; I < N; ++I)
    Sum = _mm256_add_epi16(
        Sum, _mm256_maddubs_epi16(
                 _mm256_set1_epi16(In[I].Scale),
                 _mm256_loadu_si256((const __m256i *)In[I].Values)));
  return Sum;
}
