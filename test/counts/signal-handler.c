// A handler runs the loop that it interrupted, and no count is lost.
//
// RUN: %check_loops -O0 -O2
//
// AArch64 cannot add to memory in one plain instruction. There a function that
// a handler can reach adds atomically, and no other does.
// RUN: clang -O2 %arm $(loopreport flags %arm) -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @work(
// CHECK:       atomicrmw add
// CHECK-LABEL: define {{.*}} @main(
// CHECK-NOT:   atomicrmw

#include <signal.h>
#include <sys/time.h>

enum { Total = 20000000, MostHandled = 5000 };
static volatile int Steps = 3, Sink, Handled;

__attribute__((noinline)) void work(void) {
  // LOOP: counts == (20000000, 3 * 20000000)
  for (int Step = 0, Last = Steps; Step < Last; ++Step)
    Sink = Step;
}

static void onAlarm(int Number) {
  if (Handled < MostHandled) {
    ++Handled;
    work();
  }
}

int main(void) {
  signal(SIGALRM, onAlarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, 0);
  for (int Call = MostHandled; Call < Total; ++Call)
    work();
  signal(SIGALRM, SIG_IGN);
  int Interrupted = Handled;
  for (int Call = Interrupted; Call < MostHandled; ++Call)
    work();
  return Interrupted == 0;
}
