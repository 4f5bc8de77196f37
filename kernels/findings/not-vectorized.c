//===- not-vectorized.c - Scaling by a unit code --------------------------===//
//
// Clang's vectorizer takes no `switch`. The twin looks the factors up.
//
//===----------------------------------------------------------------------===//

#include "twins.h"

KERNEL void convert(float *restrict Out, const float *In, const int *Unit,
                    long N) {
  for (long I = 0; I < N; ++I)
    switch (Unit[I] & 3) {
    case 0:
      Out[I] = In[I];
      break;
    case 1:
      Out[I] = In[I] * 1000;
      break;
    case 2:
      Out[I] = In[I] + 273;
      break;
    default:
      Out[I] = 0;
    }
}

KERNEL void convertFixed(float *restrict Out, const float *In, const int *Unit,
                         long N) {
  static const float Factor[] = {1, 1000, 1, 0}, Offset[] = {0, 0, 273, 0};
  for (long I = 0; I < N; ++I)
    Out[I] = In[I] * Factor[Unit[I] & 3] + Offset[Unit[I] & 3];
}

int main(void) {
  long N = atRunTime(1000);
  float *In = randomFloats(N);
  float *Out = randomFloats(N), *Twin = randomFloats(N);
  int *Unit = randomCycle(N);
  convert(Out, In, Unit, N);
  convertFixed(Twin, In, Unit, N);
  checkAllSame(Out, Twin, N);
}
