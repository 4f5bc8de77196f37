// The details of streams that are neither invariant nor unit.
//
// RUN: clang++ -O2 %flags -c %s -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s

#include <vector>

void column(double *Out, const double (*In)[100], int N) {
  for (int J = 0; J < N; ++J)
    for (int I = 0; I < N; ++I)
      Out[I] += In[I][J];
  // CHECK: "strided":[{"kind":"constant","where":{"line":[[@LINE-1]],"column":17},"step":800,"element":8,"unit_in":{"line":[[@LINE-3]],"column":3}}]
}

void twoOut(std::vector<float> &Grid, int N) {
  for (int K = 0; K < N; ++K)
    for (int J = 0; J < N; ++J)
      for (int I = 0; I < N; ++I)
        Grid[(I * N + J) * N + K] = 1;
  // CHECK: "strided":[{"kind":"unknown","where":{"line":[[@LINE-1]],"column":35},"element":4,"stores":true,"unit_in":{"line":[[@LINE-4]],"column":3}}]
}

void rows(double *Out, double **In, int N) {
  for (int J = 0; J < N; ++J)
    for (int I = 0; I < N; ++I)
      Out[I] += In[I][J];
  // CHECK: "strided":[{"kind":"indirect","where":{"line":[[@LINE-1]],"column":17},"element":8,"unit_in":{"line":[[@LINE-3]],"column":3}}]
}

void inHeader(std::vector<int> &Counts, const int *Keys, int N) {
  for (int I = 0; I < N; ++I)
    std::swap(Counts[Keys[I]], Counts[I]);
  // CHECK: "strided":[{"kind":"indirect","where":{"line":[[@LINE-1]],"column":5},"element":4,"stores":true}]
}

void transpose(double (*Out)[100], const double (*In)[100], int N) {
  for (int J = 0; J < N; ++J)
    for (int I = 0; I < N; ++I)
      Out[J][I] = In[I][J];
  // CHECK: "step":800,"element":8,"unit_in":{"line":[[@LINE-3]],"column":3},"spoils":1}]
}
