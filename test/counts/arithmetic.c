// Counts that follow from arithmetic, with trip counts that no vector width
// divides, both known and unknown to the compiler.
//
// RUN: %check_loops %levels -Oz '-O2 %avx2' '-O3 %avx2' '-Os %avx2' \
// RUN:   '-O3 %avx2 -ffast-math' '-O2 -g' '-O3 -fPIC -ffunction-sections'
//
// Make's built-in rules give the flags twice.
// RUN: %check_loops "-O3 %flags"

#define KEEP __attribute__((noinline))

double A[2000], B[2000], C[2000];
float X[2000], Y[2000];
double Grid[40][40];
int Left[2000], Right[2000], Product[2000];

KEEP void triad(double *restrict Out, const double *P, const double *Q, int N) {
  // LOOP: counts == (4, 1003 + 1 + 7 + 67)
  // LOOP: (flops, int_ops, bytes) == (2 * iterations, 0, 24 * iterations)
  // LOOP: sum(by_kind.values()) == iterations
  for (int I = 0; I < N; ++I)
    Out[I] = P[I] + 3 * Q[I];
}

KEEP void constantTrips(void) {
  // LOOP: counts == (3, 3 * 1003)
  // LOOP: (flops, bytes) == (2 * iterations, 12 * iterations)
  for (int I = 0; I < 1003; ++I)
    Y[I] = X[I] * 5 + Y[I];
}

KEEP void fewConstantTrips(void) {
  // LOOP: counts == (1, 203) and (flops, bytes) == (203, 203 * 8)
  for (int I = 0; I < 203; ++I)
    Y[I] = X[I] * 5;
}

KEEP double dot(int N) {
  double Sum = 0;
  // LOOP: counts == (1, 1003) and (flops, bytes) == (2 * 1003, 16 * 1003)
  for (int I = 0; I < N; ++I)
    Sum += A[I] * B[I];
  return Sum;
}

KEEP void triangle(int N) {
  // LOOP: counts == (1, 37) and flops == 0 and not innermost
  for (int I = 0; I < N; ++I)
    // The entry with no iteration is none.
    // LOOP: counts == (36, 36 * 37 // 2) and flops == iterations
    // LOOP: innermost and around == line - 4
    for (int J = 0; J < I; ++J)
      Grid[I][J] += A[J];
}

KEEP void steps(int N, int Step) {
  // LOOP: counts == (1, len(range(5, 1003, 3)))
  for (int I = 5; I < N; I += 3)
    A[I] += 1;
  // LOOP: counts == (1, len(range(1002, -1, -2)))
  for (long I = N - 1; I >= 0; I -= 2)
    B[I] += 1;
  // LOOP: counts == (1, len(range(0, 1003, 7)))
  for (int I = 0; I < N; I += Step)
    C[I] += 1;
  // LOOP: counts == (1, 1003)
  for (double *P = A; P != A + N; ++P)
    *P *= 3;
}

KEEP void narrowCounter(unsigned char Last) {
  unsigned char I = 0;
  // LOOP: counts == (1, 256)
  do
    X[I] += 1;
  while (I++ != Last);
}

KEEP void integers(int N) {
  // Only packed integer arithmetic counts.
  // LOOP: counts == (1, 1003) and (flops, bytes) == (0, 12 * 1003)
  // LOOP: int_ops == 2 * (by_kind.get("vector", 0) + by_kind.get("epilogue", 0))
  for (int I = 0; I < N; ++I)
    Product[I] = Left[I] * Right[I] + 9;
}

KEEP void branches(int N) {
  // LOOP: counts == (1, 1003) and flops == 2 * len(range(0, 1003, 4))
  for (int I = 0; I < N; ++I)
    if (*(volatile int *)&Left[I] == 0)
      A[I] = A[I] * B[I] + C[I];
}

KEEP void rowSums(int N) {
  // The final sum of a vectorized row is not the outer loop's.
  // LOOP: counts == (1, 37) and (flops, int_ops) == (0, 0)
  for (int Row = 0; Row < N; ++Row) {
    float Sum = 0;
    // LOOP: counts == (37, 37 * 64) and flops == 2 * iterations
    for (int I = 0; I < 64; ++I)
      Sum += X[Row * 8 + I] * Y[I];
    A[Row] = Sum;
  }
}

KEEP void offDiagonal(int N) {
  for (int I = 0; I < N; ++I)
    // The test of a left-over iteration is folded into the branch before it.
    // LOOP: counts == (37, 37 * 37) and int_ops == 0
    for (int J = 0; J < N; ++J)
      if (I != J)
        Grid[I][J] += 1;
}

KEEP void butterflies(double *Out, const double *In, int N) {
  // SLP adds and subtracts in both lanes, and keeps one of each.
  // LOOP: flops == 2 * 37
#pragma clang loop vectorize(disable)
  for (long I = 0; I < N; ++I) {
    double Even = In[2 * I], Odd = In[2 * I + 1];
    Out[2 * I] = Even - Out[2 * I];
    Out[2 * I + 1] = Odd + Out[2 * I + 1];
  }
}

struct Record {
  char Bytes[256];
} Records[40], Copies[40];

KEEP void assignments(int N) {
  // LOOP: bytes == 37 * (4 + 2 * 256)
  for (int I = 0; I < N; ++I)
    Copies[I] = Records[Left[I]];
}

KEEP void neverCalled(int N) {
  // LOOP: counts == (0, 0) and flops == 0
  for (int I = 0; I < N; ++I)
    A[I] += B[I];
}

volatile int Sizes[] = {1003, 0, 1, 7, 67, 37, 255};
volatile double Sink;

int main(void) {
  for (int I = 0; I < 2000; ++I)
    Left[I] = I % 4;
  for (int I = 0; I < 5; ++I)
    triad(A, B, C, Sizes[I]);
  constantTrips();
  constantTrips();
  constantTrips();
  fewConstantTrips();
  Sink = dot(Sizes[0]);
  triangle(Sizes[5]);
  steps(Sizes[0], Sizes[3]);
  narrowCounter(Sizes[6]);
  integers(Sizes[0]);
  branches(Sizes[0]);
  rowSums(Sizes[5]);
  offDiagonal(Sizes[5]);
  butterflies(A, B, Sizes[5]);
  assignments(Sizes[5]);
}
