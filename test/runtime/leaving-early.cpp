// A loop that is left by throw, longjmp, pthread_exit or exit keeps its counts,
// and is not charged with the time that comes after.

// RUN: %cxx %s -o %t && %run %t && %expect
// RUN: %cxx %s -o %t -static && %run %t && %expect
// EXPECT: counts("leave") == (4, 4 * 18) and run.complete
// EXPECT: loop("leave").total_s < 0.03 and near(loop("burn").self_s, 3 * 0.1)

#include "Inputs/work.h"
#include <csetjmp>
#include <cstdlib>
#include <pthread.h>

static std::jmp_buf Landing;
static volatile int Trips = 100;

extern "C" {
SEPARATE void leave(void (*Way)()) {
  for (int I = 0, N = Trips; I < N; ++I)
    if (I == Trips - 83)
      Way();
}
}

static void *exitThread(void *) {
  leave([] { pthread_exit(nullptr); });
  return nullptr;
}

int main() {
  try {
    leave([] { throw 1; });
  } catch (int) {
    burn(0.1);
  }
  if (setjmp(Landing) == 0)
    leave([] { std::longjmp(Landing, 1); });
  burn(0.1);

  pthread_t Thread;
  pthread_create(&Thread, nullptr, exitThread, nullptr);
  pthread_join(Thread, nullptr);
  burn(0.1);
  leave([] { std::exit(0); });
}
