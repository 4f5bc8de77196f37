// Time in a system library belongs to the loop that called it, under the name
// called. Any other library has loops of its own.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -O2 -shared -fPIC -s -DLIBRARY %s -o libwork.so
//
// DEFINE: %{options} =
// DEFINE: %{check} = rm -rf profile && clang -O2 %flags %{options} %s -lm \
// DEFINE:   %t/libwork.so -o app && env LOOPREPORT_OUTPUT=profile ./app && \
// DEFINE:   %expect profile 'loops[0].callees[0].name == "expf"' \
// DEFINE:   'loops[0].self_s > 0.24 and loops[0].calls_s > 0.08' \
// DEFINE:   'loops[1].module == "libwork.so" and "libm" in failed' \
// DEFINE:   'loops[1].self_s > 0.06 and loop(55).total_s >= loops[1].self_s' \
// DEFINE:   '[f.name[:13] for f in functions if "work" in f.called_as] \
// DEFINE:     == ["libwork.so+0x"]'
//
// RUN: %{check}
// REDEFINE: %{options} = -O0 -fno-plt
// RUN: %{check}
// REDEFINE: %{options} = -fcf-protection -Wl,-z,ibtplt
// RUN: %{check}
//
// RUN: loopreport profile | FileCheck %s
// CHECK: Calls {{.*}}% of its time is in expf

#ifdef LIBRARY

static volatile int Sink;

void work(void);

// Once the library is stripped, this has no name.
__attribute__((noinline)) static void hidden(void) {
  for (int I = 0; I < 10000; ++I)
    Sink = I;
}

void work(void) { hidden(); }

#else

#include "Inputs/clock.h"

#include <math.h>

void work(void);

volatile float Value = 0.5F;

int main(void) {
  double Start = cpuSeconds();
  while (cpuSeconds() < Start + 0.3)
    for (int I = 0; I < 100000; ++I)
      Value = expf(-Value);
  while (cpuSeconds() < Start + 0.4)
    for (int I = 0; I < 100; ++I)
      work();
  return 0;
}

#endif
