// The details of streams: kind, step, base object and steps in outer loops.
//
// RUN: clang++ -O2 %flags -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s
// RUN: clang++ -O2 %flags -g -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s --check-prefix=NAMED

#include <vector>

void column(double *Out, const double (*In)[100], int N) {
  for (int J = 0; J < N; ++J)
    for (int I = 0; I < N; ++I)
      Out[I] += In[I][J];
  // CHECK: "strided":[{"kind":"constant","where":{"line":[[@LINE-1]],"column":17},"step":800,"element":8,"unit_in":{"line":[[@LINE-3]],"column":3},"object":1,"outer":[{"loop":{"line":[[@LINE-3]],"column":3},"step":8}]}]
}

void twoOut(std::vector<float> &Grid, int N) {
  for (int K = 0; K < N; ++K)
    for (int J = 0; J < N; ++J)
      for (int I = 0; I < N; ++I)
        Grid[(I * N + J) * N + K] = 1;
  // CHECK: "strided":[{"kind":"unknown","where":{"line":[[@LINE-1]],"column":35},"element":4,"stores":true,"unit_in":{"line":[[@LINE-4]],"column":3},"object":1,"outer":[{"loop":{"line":[[@LINE-3]],"column":5}},{"loop":{"line":[[@LINE-4]],"column":3},"step":4}]}]
}

void rows(double *Out, double **In, int N) {
  for (int J = 0; J < N; ++J)
    for (int I = 0; I < N; ++I)
      Out[I] += In[I][J];
  // CHECK: "strided":[{"kind":"indirect","where":{"line":[[@LINE-1]],"column":17},"element":8,"unit_in":{"line":[[@LINE-3]],"column":3},"outer":[{"loop":{"line":[[@LINE-3]],"column":3},"step":8}]}]
}

void inHeader(std::vector<int> &Counts, const int *Keys, int N) {
  for (int I = 0; I < N; ++I)
    std::swap(Counts[Keys[I]], Counts[I]);
  // CHECK: "strided":[{"kind":"indirect","where":{"line":[[@LINE-1]],"column":5},"element":4,"stores":true,"object":2}]
}

void transpose(double (*Out)[100], const double (*In)[100], int N) {
  for (int J = 0; J < N; ++J)
    for (int I = 0; I < N; ++I)
      Out[J][I] = In[I][J];
  // CHECK: "step":800,"element":8,"unit_in":{"line":[[@LINE-3]],"column":3},"spoils":1,"object":1,"outer":[{"loop":{"line":[[@LINE-3]],"column":3},"step":8}]}]
}

float Table[50][20000];

// Two rows of one array are two streams of one object. A row is 80,000 bytes.
void twoRows(float *Sums, int Rows, int N) {
  for (int J = 1; J < Rows; ++J)
    for (int I = 0; I < N; ++I)
      Sums[I] = Table[J][I] + Table[2 * J][I];
  // CHECK: "contiguous":[{"kind":"unit","where":{"line":[[@LINE-1]],"column":17},"step":4,"element":4,"object":1,"name":"Table","outer":[{"loop":{"line":[[@LINE-3]],"column":3},"step":80000}]},
  // CHECK-SAME: {"kind":"unit","where":{"line":[[@LINE-2]],"column":31},"step":4,"element":4,"object":1,"name":"Table","outer":[{"loop":{"line":[[@LINE-4]],"column":3},"step":160000}]},
  // CHECK-SAME: {"kind":"unit","where":{"line":[[@LINE-3]],"column":15},"step":4,"element":4,"stores":true,"object":2,"outer":[{"loop":{"line":[[@LINE-5]],"column":3},"step":0}]}]
  // NAMED: "stores":true,"object":2,"name":"Sums"
}
