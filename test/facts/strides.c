// Strides are the source's, whatever the optimizer does afterwards.
//
// RUN: %check_loops %levels '-O3 %avx2'

#include <emmintrin.h>

#define KEEP __attribute__((noinline))

struct Point {
  float X, Y, Z;
};

KEEP void unit(float *Out, const float *P, const float *Q, int N) {
  // LOOP: streams == {"unit": 3}
  for (int I = 0; I < N; ++I)
    Out[I] += P[I] * Q[N - I];
}

KEEP void neighbours(float *restrict Out, const float *In, int N) {
  // LOOP: streams == {"unit": 2}
  for (int I = 1; I < N; ++I)
    Out[I] = In[I - 1] + In[I + 1];
}

KEEP void unsignedIndex(float *Out, const float *In, unsigned Row, unsigned N) {
  // LOOP: streams == {"unit": 2}
  for (unsigned I = 0; I < N; ++I)
    Out[Row * N + I] = In[I] * 2;
}

KEEP void narrowIndex(float *Out, const float *In, int N) {
  // LOOP: streams == {"unit": 2}
  for (short I = 0; I < N; ++I)
    Out[I] = In[I] * 2;
}

KEEP void constant(float *Out, const struct Point *Points, int N) {
  // LOOP: streams == {"unit": 1, "constant": 1}
  for (int I = 0; I < N; ++I)
    Out[I] = Points[I].X + Points[I].Z;
  // LOOP: streams == {"unit": 2}
  for (int I = 0; I < N; ++I)
    Out[I] = Points[I].X + Points[I].Y + Points[I].Z;
}

KEEP void unknown(float *Out, const float *In, int N, int Width) {
  // LOOP: streams == {"unit": 1, "unknown": 1}
  for (int I = 0; I < N; ++I) {
    int Index = I * Width;
    Out[I] = In[Index] + 1;
  }
}

KEEP void indirect(float *Out, const float *In, const int *Where, int N) {
  // LOOP: streams == {"unit": 2, "indirect": 1}
  for (int I = 0; I < N; ++I)
    Out[I] = In[Where[I]];
  // LOOP: streams == {"unit": 1, "indirect": 1}
  for (int I = 0; I < N; ++I)
    Out[I] = In[I * I % 7];
}

KEEP void chosen(float *restrict Out, const float *P, const float *Q, int N) {
  // LOOP: streams == {"unit": 3}
  for (int I = 0; I < N; ++I)
    Out[I] = (Out[I] > 0 ? P : Q)[I];
  // LOOP: streams == {"unit": 2, "invariant": 1}
  for (int I = 0; I < N; ++I)
    Out[I] += P[I == N - 1 ? 0 : I + 1];
  // LOOP: streams == {"unit": 1, "indirect": 1}
  for (int I = 0; I < N; ++I)
    Out[I] += P[Out[I] > 0 ? I : I * I % 7];
}

KEEP void steppedInBranches(float *restrict P, float *restrict Q, int N) {
  // LOOP: streams == {"unit": 2}
  for (int I = 0; I < N; ++I)
    if (Q[I] < 0)
      Q[I + 1] = P[I] * 2;
    else
      P[I] = Q[I] + 1;
}

KEEP void lagging(float *restrict Out, const float *In, int N) {
  int Last = N - 1;
  int Before = N - 2;
  // LOOP: streams == {"unit": 2}
  for (int I = 0; I < N; ++I) {
    Out[I] = In[I] + In[Last] + In[Before];
    Before = Last;
    Last = I;
  }
  // LOOP: streams == {"unit": 1, "indirect": 1}
  for (int I = 0; I < N; ++I) {
    Out[I] += In[Last];
    Last = Out[I] > 0 ? I : Last;
  }
}

struct Buffer {
  char *Data;
};

KEEP void reloaded(struct Buffer *Into, int N) {
  // Each store might change the pointer, which is then loaded again.
  // LOOP: streams == {"unit": 1, "invariant": 1}
  for (int I = 0; I < N; ++I)
    Into->Data[I] += 1;
}

KEEP void intrinsics(float *Out, int N) {
  // LOOP: "-O0" in flags or streams == {"unit": 1}
  for (int I = 0; I + 8 <= N; I += 8) {
    _mm_storeu_ps(Out + I, _mm_sqrt_ps(_mm_loadu_ps(Out + I)));
    _mm_storeu_ps(Out + I + 4, _mm_sqrt_ps(_mm_loadu_ps(Out + I + 4)));
  }
}

float A[400], B[400];
struct Point Points[100];
int Where[100];
char Bytes[100];

int main(void) {
  volatile int N = 99;
  struct Buffer Buffer = {Bytes};
  unit(A, B, B, N);
  neighbours(A, B, N);
  unsignedIndex(A, B, N / 50, N);
  narrowIndex(A, B, N);
  constant(A, Points, N);
  unknown(A, B, N, N / 30);
  indirect(A, B, Where, N);
  reloaded(&Buffer, N);
  intrinsics(A, N);
}
