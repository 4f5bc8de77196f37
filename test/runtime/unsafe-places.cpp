// Samples land in malloc, in a throw and in the loader, in two threads at once,
// with no deadlock, and are charged to the loop that went there.

// RUN: clang -shared -fPIC -O2 %inputs/library.c -o %t.so
// RUN: %cxx %s -o %t -DLIBRARY='"%t.so"' && %run %t && %expect EXPECT LOADER
// RUN: %cxx %s -o %t -static && %run %t && %expect

// EXPECT: near(loop("allocations").self_s, 2 * 0.15)
// EXPECT: near(loop("throws").self_s, 2 * 0.15)
// LOADER: near(loop("loads").self_s, 2 * 0.15)

#include "Inputs/work.h"
#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>

extern "C" {

SEPARATE void allocations(double End) {
  for (unsigned I = 0; I % 256 != 0 || before(End); ++I) {
    void *volatile Block = std::malloc(2000 + I % 5000);
    std::free(Block);
  }
}

SEPARATE void thrower() { throw 1; }

SEPARATE void throws(double End) {
  while (before(End)) {
    try {
      thrower();
    } catch (int) {
      continue;
    }
  }
}

#ifdef LIBRARY
SEPARATE void loads(double End) {
  while (before(End))
    assert(dlclose(dlopen(LIBRARY, RTLD_NOW)) == 0);
}
#endif
}

static void *work(void *) {
  allocations(cpuSeconds() + 0.15);
  throws(cpuSeconds() + 0.15);
#ifdef LIBRARY
  loads(cpuSeconds() + 0.15);
#endif
  return nullptr;
}

int main() {
  pthread_t Other;
  pthread_create(&Other, nullptr, work, nullptr);
  work(nullptr);
  pthread_join(Other, nullptr);
}
