// A pragma or `restrict` is offered only if the loop and its callers allow it.
//
// RUN: clang -O3 %avx2 %flags -shared -fPIC %s -o %t.clang
// RUN: loopreport static %t.clang --format json | %marked %s clang
// RUN: gcc -O2 -g %avx2 -shared -fPIC %s -o %t.gcc
// RUN: loopreport static %t.gcc --format json | %marked %s gcc
//
// Without its source, nothing can be promised of a loop.
// RUN: cp %s %t.c && clang -O3 %avx2 %flags -shared -fPIC %t.c -o %t.gone && rm %t.c
// RUN: loopreport static %t.gone --format json > %t.json && grep may-alias %t.json
// RUN: not grep -E 'assume_safety|restrict|omp simd' %t.json

// clang-format off
#define KERNEL __attribute__((noinline))

void bins(float *Bins, float *Out, const float *In, int Bin, int N) {
  for (int I = 0; I < N; ++I) { // NEVER: assume_safety|ivdep GIVES(clang): local
    Bins[Bin] += In[I];
    Out[I] += Bins[Bin + 2] * In[I];
  }
}

void histogram(float *Counts, const int *Keys, long N) {
  for (long I = 0; I < N; ++I) // NEVER: assume_safety|ivdep|omp simd
    Counts[Keys[I]] += 1;
}

void lagging(float *Values, const int *Lags, long N) {
  for (long I = 0; I < N; ++I) // NEVER: assume_safety|ivdep|omp simd|restrict
    Values[I] += Values[I - Lags[I]];
}

void lookUp(float *Out, const float *Table, const int *Keys, long N) {
  for (long I = 0; I < N; ++I) // GIVES(clang): declare `Out` as `restrict`.*assume_safety
    Out[I] = Table[Keys[I]] + 1;
}

KERNEL void permute(float *Out, const float *Table, const int *Keys, long N) {
  for (long I = 0; I < N; ++I) // NEVER: assume_safety|ivdep|restrict
    Out[I] = Table[Keys[I]] + 2;
}
KERNEL void permuteAll(float *To, float *From, const int *Keys) {
  permute(To, From, Keys, Keys[0]);
}
void permuteInPlace(float *Values, const int *Keys) {
  permuteAll(Values + 1, Values, Keys);
}

void byAnotherName(float *Out, const int *Keys, long N) {
  const float *Table = Out + 3;
  for (long I = 0; I < N; ++I) // NEVER: assume_safety|ivdep|restrict
    Out[I] = Table[Keys[I]] + 3;
}

float sumAndShift(float *Values, long Lag, long N) {
  float Sum = 0;
  for (long I = 0; I < N; ++I) { // NEVER: omp simd|assume_safety|ivdep
    Sum += Values[I];
    Values[I + Lag] = Values[I] * 2;
  }
  return Sum;
}

float sumAndScale(float *Values, long N) {
  float Sum = 0, Value;
  for (long I = 0; I < N; ++I) { // GIVES: omp simd reduction\(\+:Sum\) private\(Value\)`
    Value = Values[I];
    Sum += Value;
    Values[I] = Value * 2;
  }
  return Sum;
}

void substitute(float *X, const float *Row, long K) {
  for (long I = 0; I < K; ++I) // GIVES(gcc): accumulate in a local
    X[K] -= Row[I] * X[I];
}

void feedBack(float *X, const float *Row, long K, long N) {
  for (long I = 0; I < N; ++I) // NEVER: accumulate in a local|keep the sum|omp simd|assume_safety
    X[K] -= Row[I] * X[I];
}

struct Queue { long Size; long *Items; };
void halve(struct Queue *Work) {
  for (long I = 0; I < Work->Size; ++I) // NEVER: copy `Work->Size`
    if (Work->Items[I] > 1)
      Work->Items[Work->Size++] = Work->Items[I] / 2;
}

void guarded(float *Out, const float *Table, const long *Keys, long N) {
  for (long I = 0; I < N; ++I) // NEVER: compute both sides|always store
    if (Keys[I] >= 0)
      Out[I] = Table[Keys[I]];
}

float Total;
void tally(float *Out, const float *Table, const int *Keys, long N) {
  for (long I = 0; I < N; ++I) { // NEVER: assume_safety|ivdep GIVES(clang): `Total` in a local
    Out[I] = Table[Keys[I]];
    Total += Out[I];
  }
}
