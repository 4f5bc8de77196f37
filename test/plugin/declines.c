// What the plugin cannot count it leaves alone, and the program still builds.
//
// RUN: clang -O2 --target=nvptx64 -nogpulib -fpass-plugin=%plugin -S -emit-llvm \
// RUN:   %s -o - | FileCheck %s --check-prefix=DEVICE --implicit-check-not=loopreport.
// RUN: clang -O2 --target=riscv64-linux-gnu -fpass-plugin=%plugin -c %s -o %t.o
// DEVICE: define {{.*}} @main

volatile int Sink;

int main(void) {
  for (int I = 0; I < 100; ++I)
    Sink = I;
}
