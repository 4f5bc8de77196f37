// What was vectorized, by what and how well, and the reason for the rest.
//
// RUN: %check_loops '-O2 %avx2' '-O3 %avx2'

#include <immintrin.h>
#include <math.h>

#define KEEP __attribute__((noinline))

volatile int Sink;

KEEP void packed(float *restrict Out, const float *In, int N) {
  // LOOP: vectorized and vectorized_by == "loop-vectorizer" and paths == 1
  // LOOP: vector_ratio_pct == 100 and vector_length_use_pct in (50, 100)
  // LOOP: by_kind["vector"] == 1003 - 1003 % 32 and sum(by_kind.values()) == 1003
  // LOOP: said == "vectorized loop (vectorization width: 8, interleaved count: 4)"
  for (int I = 0; I < N; ++I)
    Out[I] = In[I] * 3;
}

KEEP void withEpilogue(char *restrict Out, const char *In, int N) {
  // LOOP: by_kind["vector"] == 1003 - 1003 % 128 and by_kind["epilogue"] > 64
  // LOOP: sum(by_kind.values()) == 1003 and entries == 1
  for (int I = 0; I < N; ++I)
    Out[I] = (char)(In[I] + 3);
}

KEEP double reduction(const double *In, int N) {
  double Sum = 0;
  // A double fills a quarter of AVX2, or an eighth of AVX-512.
  // LOOP: not vectorized and vector_ratio_pct == 0
  // LOOP: vector_length_use_pct in (25, 12.5)
  // LOOP: [(r["name"], r["line"]) for r in remarks] == [("CantReorderFPOps", line + 1)]
  for (int I = 0; I < N; ++I)
    Sum += In[I];
  return Sum;
}

KEEP void dependence(float *Values, int N, int Distance) {
  // LOOP: "other loops" in said and "dependent" not in said
  for (int Round = 0; Round < Distance; ++Round)
    // LOOP: not vectorized and "unsafe dependent memory operations" in said
    for (int I = 2; I < N; ++I)
      Values[I] = Values[I - 2] * Values[I - 1] + (float)Round;
}

static inline float activation(float Value) { return expf(Value); }

KEEP void call(float *Values, int N) {
  // The remark stands in the inlined function, and so does a region.
  // LOOP: "cannot be vectorized" in said and remarks[0]["line"] == line - 6
  // LOOP: [(r["first"] - line, r["last"] - line) for r in regions] == [(0, 1), (-6, -6)]
  for (int I = 0; I < N; ++I)
    Values[I] = activation(Values[I]);
}

KEEP void disabled(float *Values, int N) {
  // LOOP: "explicitly disabled" in said and "cost-model" not in said
#pragma clang loop vectorize(disable)
  for (int I = 0; I < N; ++I)
    Values[I] += 1;
}

KEEP void byHand(float *Out, const float *In, int N) {
  // LOOP: vectorized_by == "intrinsics" and vector_ratio_pct == 100 and not said
  // LOOP: iterations == 125 and (flops, bytes) == (125 * 16, 125 * 64)
  for (int I = 0; I + 8 <= N; I += 8) {
    __m256 Value = _mm256_loadu_ps(In + I);
    _mm256_storeu_ps(Out + I, _mm256_fmadd_ps(Value, Value, Value));
  }
}

KEEP void dotProducts(__m256i *Out, const __m256i *In, int N) {
  // 32 byte products, summed in pairs.
  // LOOP: iterations == 31 and (flops, int_ops) == (0, 31 * 64)
  for (int I = 0; I < N / 32; ++I)
    _mm256_storeu_si256(Out + I,
                        _mm256_maddubs_epi16(_mm256_loadu_si256(In + I),
                                             _mm256_loadu_si256(Out + I)));
}

struct Node {
  double Values[4];
  struct Node *Next;
};

KEEP void withinIterations(struct Node *At) {
  // LOOP: vectorized_by == "slp" and "not vectorized" not in said and flops == 4
  for (; At; At = At->Next) {
    At->Values[0] *= 3;
    At->Values[1] *= 3;
    At->Values[2] *= 3;
    At->Values[3] *= 3;
  }
}

KEEP void threeTests(const char *In, int N) {
  // LOOP: paths == 2 * 2 * 2
  for (int I = 0; I < N; ++I) {
    if (In[I] & 1)
      Sink = 1;
    if (In[I + 1] & 2)
      Sink = 2;
    if (In[I + 2] & 4)
      Sink = 3;
  }
}

#define TEST                                                                   \
  if (Sink)                                                                    \
    Sink = 0;
#define TEN TEST TEST TEST TEST TEST TEST TEST TEST TEST TEST

KEEP void seventyTests(int N) {
  // LOOP: paths == 2 ** 53
  for (int I = 0; I < N; ++I) {
    TEN TEN TEN TEN TEN TEN TEN
  }
}

float A[1100], B[1100];
double D[1100];
char P[1100], Q[1100];

int main(void) {
  volatile int N = 1003;
  struct Node Only = {{1, 2, 3, 4}, 0};
  packed(A, B, N);
  withEpilogue(P, Q, N);
  Sink = (int)reduction(D, N);
  dependence(A, N, N / 500);
  call(B, N);
  disabled(A, N);
  byHand(A, B, N);
  dotProducts((__m256i *)P, (__m256i *)Q, N);
  withinIterations(&Only);
  threeTests(P, N);
  seventyTests(N);
}
