// A loop that is left by throw, longjmp, goto, pthread_exit or exit keeps its
// counts, and is not charged with the time that comes after.

// RUN: %cxx %s -o %t && %run %t && %expect
// RUN: %cxx %s -o %t -static && %run %t && %expect
// EXPECT: counts("leave") == (4, 4 * 18) and run.complete
// EXPECT: loop("leave").total_s < 0.03 and near(loop("burn").self_s, 4 * 0.1)
// EXPECT: {(x.entries, x.iterations) for x in loops if x.function == "jump()"} == {(1, 6), (6, 5 * 100 + 18)}
// EXPECT: sum(x.total_s for x in loops if x.function == "jump()") < 0.03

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

SEPARATE void jump() {
  for (int I = 0, N = Trips; I < N; ++I)
    for (int J = 0, M = Trips; J < M; ++J)
      if (I * 100 + J == Trips * 5 + 17)
        goto Out;
  std::abort();
Out:
  burn(0.1);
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
  jump();
  leave([] { std::exit(0); });
}
