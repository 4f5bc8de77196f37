// An interchange is offered where it keeps the results, and only there.
//
// RUN: clang -O2 %avx2 %flags -shared -fPIC %s -o %t.clang
// RUN: loopreport static %t.clang --format json | %marked %s clang
// RUN: gcc -O2 -g %avx2 -shared -fPIC %s -o %t.gcc
// RUN: loopreport static %t.gcc --format json | %marked %s gcc

// clang-format off
enum { Side = 512 };
float Grid[Side][Side], Other[Side][Side], Line[Side];
void smooth(float *Values);
#define AT(Row, Column) ((Row) * N + (Column))

void throughScratch(void) {
  for (int J = 0; J < Side; ++J) {
    for (int I = 0; I < Side; ++I) // NEVER: interchange|innermost|tiles GIVES: block over columns.*`Line`
      Line[I] = Grid[I][J];
    smooth(Line);
    for (int I = 0; I < Side; ++I) // NEVER: interchange|innermost|tiles GIVES: block over columns
      Grid[I][J] = Line[I];
  }
}

void reversedThroughScratch(void) {
  for (int J = 0; J < Side; ++J) {
    for (int I = 0; I < Side; ++I) // NEVER: interchange|innermost|tiles
      Line[I] = Grid[I][J];
    for (int I = 0; I < Side; ++I) // NEVER: interchange|innermost|tiles
      Grid[I][J] = Line[Side - 1 - I];
  }
}

void skewed(long N) {
  for (long J = 1; J < N; ++J)
    for (long I = 0; I < N - 1; ++I) // NEVER: interchange|innermost GIVES: transposed
      Grid[I][J] += Grid[I + 1][J - 1];
}

void diagonal(long N) {
  for (long J = 1; J < N; ++J)
    for (long I = 1; I < N; ++I) // GIVES: interchange this loop with the loop over `J`
      Grid[I][J] += Grid[I - 1][J - 1];
}

void skewedByMacro(float *A, long N) {
  for (long J = 0; J < N - 1; ++J)
    for (long I = 1; I < N; ++I) // NEVER: interchange|innermost
      A[AT(I, J)] += A[AT(I - 1, J + 1)];
}

void downByMacro(float *A, long N) {
  for (long J = 0; J < N; ++J)
    for (long I = 1; I < N; ++I) // GIVES: interchange this loop
      A[AT(I, J)] += A[AT(I - 1, J)];
}

float filtered(long N) {
  float State = 0;
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I) // NEVER: interchange|innermost
      State = 0.5f * State + Grid[I][J];
  return State;
}

float total(long N) {
  float Sum = 0;
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I) // GIVES: interchange this loop.*last bits
      Sum += Grid[I][J];
  return Sum;
}

void product(float *C, const float *A, const float *B, long N) {
  for (long I = 0; I < N; ++I)
    for (long J = 0; J < N; ++J) {
      float Sum = 0;
      for (long K = 0; K < N; ++K) // GIVES: interchange this loop with the loop over `J`.*`Sum` in an array
        Sum += A[I * N + K] * B[K * N + J];
      C[I * N + J] = Sum;
    }
}

void productInPlace(float *A, const float *B, long N) {
  for (long I = 0; I < N; ++I)
    for (long J = 0; J < N; ++J) {
      float Sum = 0;
      for (long K = 0; K < N; ++K) // NEVER: interchange|innermost
        Sum += A[I * N + K] * B[K * N + J];
      A[I * N + J] = Sum;
    }
}

void packed(float *Out, long N) {
  long Count = 0;
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I) // NEVER: interchange|innermost|tiles|group the|collect
      if (Grid[I][J] > 0)
        Out[Count++] = Grid[I][J];
}

void transposed(long N) {
  for (long I = 0; I < N; ++I)
    for (long J = 0; J < N; ++J) // GIVES(clang): tiles
      Other[I][J] = Grid[J][I];
}

void sharedOut(float *Sums, long N) {
#pragma omp parallel for
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I) // GIVES: interchange this loop.*OpenMP directive along
      Sums[J] += Grid[I][J];
}

// Only the machine code shows that this is not the library's function.
float norm(float Value);
void throughOwnNorm(long N) {
  for (long J = 0; J < N; ++J)
    for (long I = 0; I < N; ++I) // NEVER: interchange|innermost GIVES: call of `norm`
      Grid[I][J] = norm(Grid[I][J]);
}

// It would be legal, but the new inner loop would be one chain of additions.
void rankUpdate(void) {
  for (int I = 0; I < Side; ++I)
    for (int K = 0; K < Side; ++K)
      for (int J = 0; J <= I; ++J) // NEVER: interchange GIVES: transposed
        Grid[I][J] += Other[I][K] * Other[J][K];
}
