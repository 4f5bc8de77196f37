// A finding on a stream names the access that makes it.
//
// RUN: clang++ -O2 %avx2 %flags -shared -fPIC %s -o %t.clang
// RUN: g++ -O2 -g %avx2 -shared -fPIC %s -o %t.gcc
// RUN: for build in clang gcc; do \
// RUN:   loopreport static %t.$build --format json | %python %S/Inputs/streams.py \
// RUN:     | FileCheck %s; \
// RUN: done

#include <vector>

// The load and the store of a copy both stand at its `=`.
struct Pair {
  double First, Second;
};
Pair Table[256][256], Column[256];
void copy(int C) {
  for (int R = 0; R < 256; ++R)
    Column[R] = Table[R][C];
}
// CHECK: copy constant-stride `Table[R][C]`

// One of the loads is folded into the multiply-add.
double folded(const double *Weights, const double *Values, long Step, long N) {
  double Sum = 0;
  for (long I = 0; I < N; ++I) {
    long At = I * Step;
    Sum += Weights[I] * Values[At];
  }
  return Sum;
}
// CHECK: folded unknown-stride `Values[At]`

double gathered(const std::vector<double> &Values, const std::vector<int> &At,
                const std::vector<double> &X, int N) {
  double Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += Values[I] * X[At[I]];
  return Sum;
}
// CHECK: gathered indirect-access `X[At[I]]`

// Both loads stand in the accessor.
struct Field {
  const double *Cells;
  long Width;
  double operator()(long Row, long Column) const {
    return Cells[Row * Width + Column];
  }
};
double inlined(const Field &Rows, const Field &Columns, long J, long N) {
  double Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += Rows(J, I) * Columns(I, J);
  return Sum;
}
// CHECK: inlined unknown-stride `Columns(I, J)`

// Both accesses skip, so in GCC's code only the variables tell them apart.
double twoColumns(const double *Left, const double *Right, long Step, long N) {
  double Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += Left[I * 64] * Right[I * Step];
  return Sum;
}
// CHECK-DAG: twoColumns constant-stride `Left[I * 64]`
// CHECK-DAG: twoColumns unknown-stride `Right[I * Step]`
