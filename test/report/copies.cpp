// A loop is one row, whichever objects and modules hold copies of it. The
// linker discards one copy and a long unused function, whose line tables stay.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang++ -O2 %flags -fPIC -fvisibility-inlines-hidden -shared \
// RUN:   -DENTRY=library %s -o libpart.so
// RUN: clang++ -O0 %flags -ffunction-sections -DENTRY=object -DUNUSED -c %s \
// RUN:   -o part.o
// RUN: clang++ -O2 %flags -c %s -o main.o
//
// DEFINE: %{linker} = bfd
// DEFINE: %{check} = clang++ %flags -fuse-ld=%{linker} -Wl,--gc-sections \
// DEFINE:   part.o main.o %t/libpart.so -o app && \
// DEFINE:   env LOOPREPORT_OUTPUT=%{linker} ./app && %expect %{linker} \
// DEFINE:   'loops[0].function == "spin(long)" and loops[0].entries == 3' \
// DEFINE:   'loops[0].iterations == 30000000 and loops[0].coverage_pct > 60' \
// DEFINE:   '{v.module for v in loops[0].versions} == {"app", "libpart.so"}'
//
// RUN: %{check}
// REDEFINE: %{linker} = lld
// RUN: %{check}

inline volatile double Value = 1;

[[gnu::noinline]] inline void spin(long Steps) {
  for (long I = 0; I < Steps; ++I)
    Value = 1 / (Value + 1);
}

#ifdef ENTRY

void ENTRY(long Steps) { spin(Steps); }

#ifdef UNUSED
void unused() {
  for (int I = 0; I < Value; ++I)
    asm volatile(".fill 65536, 1, 0x90");
}
#endif

#else

void library(long Steps);
void object(long Steps);

int main() {
  spin(5000000);
  object(10000000);
  library(15000000);
}

#endif
