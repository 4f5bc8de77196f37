// The facts are those of the code that the linker kept.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -O0 %flags -ffunction-sections -DOTHER -c %s -o slow.o
// RUN: clang++ -O3 %flags -ffunction-sections -c %s -o fast.o
// RUN: clang++ -O3 -DOTHER -c %s -o plain.o
// RUN: llvm-ar rc slow.a slow.o
//
// DEFINE: %{list} = bash %S/Inputs/list-loops.sh | FileCheck %s \
// DEFINE:   --match-full-lines --implicit-check-not=unused
//
// RUN: for linker in bfd lld; do \
// RUN:   link="clang++ %flags -fuse-ld=$linker -Wl,--gc-sections,-z,defs"; \
// RUN:   $link slow.o fast.o && %{list} --check-prefix=SLOW || exit; \
// RUN:   $link fast.o slow.a && %{list} --check-prefix=FAST || exit; \
// RUN:   $link plain.o fast.o && %{list} --check-prefix=PLAIN || exit; \
// RUN:   $link fast.o plain.o && %{list} --check-prefix=FAST || exit; \
// RUN: done
//
// The same holds where some of the copies are bitcode.
// RUN: for lto in thin full; do \
// RUN:   clang++ -O0 -flto=$lto %flags -DOTHER -c %s -o slow.bc || exit; \
// RUN:   link="clang++ %flags -fuse-ld=lld -Wl,--gc-sections"; \
// RUN:   $link slow.bc fast.o && %{list} --check-prefix=SLOW || exit; \
// RUN:   $link fast.o slow.bc && %{list} --check-prefix=FAST || exit; \
// RUN: done
//
// SLOW:      shared(float*, int) 1040 False
// SLOW-NEXT: end
// FAST:      shared(float*, int) 1040 True
// FAST-NEXT: end
// PLAIN-NOT: shared(float*, int) {{[0-9].*}}
// PLAIN:     shared(float*, int) None True
// PLAIN-NOT: shared(float*, int) {{[0-9].*}}
// PLAIN:     end

#include "Inputs/shared.h"

void other(float *Values);

#ifdef OTHER
void other(float *Values) { shared(Values, 37); }
#else
volatile int Sink = 1003;
float Values[1003];

void unused(int N) {
  for (int I = 0; I < N; ++I)
    Sink = I;
}

int main() {
  shared(Values, Sink);
  other(Values);
}
#endif
