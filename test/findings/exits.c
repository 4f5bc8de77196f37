// `early-exit` names only an exit that was compiled.
//
// RUN: clang -O3 -DNDEBUG %flags -c %s -o %t.o
// RUN: loopreport static %t.o --format json > %t.json && %marked %s plain < %t.json
// RUN: grep -q 'if (In.I. < 0). at line' %t.json
// RUN: clang -O3 %flags -c %s -o %t.o
// RUN: loopreport static %t.o --format json | grep 'the .assert. at line'

// clang-format off
#include <assert.h>

void copyPositive(int *Out, const int *In, int N) {
  for (int I = 0; I < N; ++I) { // GIVES: early-exit NEVER: note a failure
    assert(In[I] != 77);
    if (In[I] < 0)
      break;
    Out[I] = In[I];
  }
}

static void sink(float *Best) {
  for (int At = 0; At < 3; ++At) {
    if (Best[At] <= Best[At + 1])
      return;
    float Larger = Best[At];
    Best[At] = Best[At + 1];
    Best[At + 1] = Larger;
  }
}

float fourLargest(const float *In, int N) {
  float Best[4] = {0};
  for (int I = 0; I < N; ++I) // NEVER: early-exit|reloaded-bound
    if (In[I] > Best[0]) {
      Best[0] = In[I];
      sink(Best);
    }
  return Best[0] + Best[1] + Best[2] + Best[3];
}
