// Under QEMU: threads, a forked child, a region, and call stacks through libm
// and through signed return addresses. Its times say nothing of real hardware.
//
// DEFINE: %{build} = clang -O2 %arm $(loopreport flags --target aarch64) %s -o %t -lm
// DEFINE: %{run} = rm -rf %t.profile && env LOOPREPORT_OUTPUT=%t.profile %qemu
// RUN: %{build} -mbranch-protection=standard && %{run} -cpu max,pauth-impdef=on,sve256=on %t && %expect
// RUN: %{build} -static && %{run} -cpu a64fx %t && %expect
// RUN: loopreport %t.profile --format json | grep '"model_cpu": "a64fx"'
// RUN: %{build} -static-pie && %{run} %t
// EXPECT: run.architecture == "aarch64" and run.vector_bits in (256, 512) and run.complete
// EXPECT: run.processes == 2 and failure("stacks") is None
// EXPECT: (loop("work").entries, loop("work").iterations) == (3, 3 * 400000)
// EXPECT: loop("work").total_s > 0.8 * (summary.loops_s + summary.outside_s) and loop("work").calls_s > 0
//
// RUN: not loopreport flags --target riscv64 2>&1 | grep "takes aarch64, not 'riscv64'"

#include <loopreport.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

volatile double Sink = 1;

__attribute__((noinline)) void *work(void *Unused) {
  for (int I = 0; I < 400000; ++I)
    Sink = sin(Sink + I);
  return Unused;
}

int main(void) {
  work(0);
  loopreport_start();
  pthread_t Other;
  pthread_create(&Other, 0, work, 0);
  work(0);
  pthread_join(Other, 0);
  if (fork() == 0)
    work(0);
  wait(0);
}
