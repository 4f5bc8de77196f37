// A thread's first count calls the runtime, in the middle of a function whose
// registers all hold values.
//
// RUN: %check_loops -O0 -O2 '-O2 %avx2' '-O2 -march=native'

#include <pthread.h>
#include <stdlib.h>

typedef double Wide __attribute__((vector_size(64)));

__attribute__((noinline)) static double add(const Wide *In, long N) {
  Wide A = In[0], B = In[1], C = In[2], D = In[3];
  double Sum = 0;
  // The products are made before the test, and used after the lookup.
  Wide E = A * B, F = C * D;
  *(volatile double *)&Sum = E[7] + F[7];
  if (N > 0)
    // LOOP: counts == (1, 5)
    for (long I = 0; I < N; ++I)
      E = E + F + A + B + C + D;
  return E[0] + E[1] + E[2] + E[3] + E[4] + E[5] + E[6] + E[7];
}

static void *work(void *Unused) {
  static volatile long Five = 5;
  static Wide In[4];
  static Wide *volatile At = In;
  At[0] += 1, At[1] += 2, At[2] += 3, At[3] += 4;
  if (add(At, Five) != 8 * (2 + 5 * (12 + 1 + 2 + 3 + 4)))
    abort();
  return Unused;
}

int main(void) {
  pthread_t Thread;
  return pthread_create(&Thread, NULL, work, NULL) ||
         pthread_join(Thread, NULL);
}
