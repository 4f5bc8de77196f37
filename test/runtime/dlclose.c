// A library that takes the address of an unloaded one gets its own counts and
// samples. Names relative to a directory that the program has left still work.

// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: for NAME in A B; do cp %inputs/work.h . && sed -E \
// RUN:   "s/void (work|spin)/&$NAME/" %inputs/library.c > $NAME.c \
// RUN:   && %cc -shared -fPIC $NAME.c -o $NAME.so || exit 1; done
// RUN: %cc %s -o %t && %run %t && %expect

// EXPECT: counts("workA") == (2, 1003 + 17) and counts("workB") == (1, 20021)
// EXPECT: near(loop("spinA").self_s, 0.1) and near(loop("spinB").self_s, 0.25)

#include <assert.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

static void *use(const char *Path, const char *Count, int N, const char *Burn,
                 double Seconds) {
  int Start = open(".", O_RDONLY);
  void *Library = dlopen(Path, RTLD_NOW);
  assert(Library && chdir("/") == 0);
  void *Address = dlsym(Library, Count);
  ((void (*)(int))Address)(N);
  ((void (*)(double))dlsym(Library, Burn))(Seconds);
  assert(dlclose(Library) == 0 && fchdir(Start) == 0);
  return Address;
}

int main(void) {
  use("./A.so", "workA", 1003, "spinA", 0.1);
  void *B = use("./B.so", "workB", 20021, "spinB", 0.25);
  void *A = use("./A.so", "workA", 17, "spinA", 0);
  assert(A == B);
}
