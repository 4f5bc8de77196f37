// A function that counts writes to memory, and neither it nor its callers may
// say otherwise. A naked function gets nothing added.
//
// RUN: %check_loops %levels '-O2 %thin' '-O2 %full'
// RUN: clang -O2 %flags -S -emit-llvm %s -o - | FileCheck %s
//
// CHECK:      define {{.*}} @steps({{.*}} #[[STEPS:[0-9]+]]
// CHECK:      define {{.*}} @bothSteps({{.*}} #[[BOTH:[0-9]+]]
// CHECK:      define {{.*}} @naked(
// CHECK-NEXT:   call void asm
// CHECK-NEXT:   unreachable
// CHECK:      attributes #[[STEPS]] = { {{[^(]*}} }
// CHECK:      attributes #[[BOTH]] = { {{[^(]*}} }

volatile int Sink, Start = 1024;

__attribute__((const, noinline)) int steps(int N) {
  int Steps = 0;
  // LOOP: counts == (2, 10 + 9)
  for (; N != 1; N = N % 2 ? (3 * N) + 1 : N / 2)
    ++Steps;
  return Steps;
}

__attribute__((pure)) int bothSteps(int N) { return steps(N) + steps(N / 2); }

__attribute__((naked)) void naked(void) {
  __asm__("mov $9, %eax; 1: dec %eax; jnz 1b; ret");
}

int main(void) {
  naked();
  Sink = bothSteps(Start);
  return Sink != 10 + 9;
}
