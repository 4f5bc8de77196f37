// In a compiler of another LLVM, the plugin names both versions and does not
// run. Preloaded, this file makes Clang pass for one.
//
// RUN: clang -shared -fPIC %s -o %t.so
// RUN: env LD_PRELOAD=%t.so not clang %flags -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: loopreport: the plugin was built for LLVM {{.*}}, and this compiler is LLVM 99

// NOLINTNEXTLINE(readability-identifier-naming)
void LLVMGetVersion(unsigned *Major, unsigned *Minor, unsigned *Patch) {
  *Major = 99;
}
