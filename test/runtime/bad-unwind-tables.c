// Code with no unwind tables, or with tables that point anywhere, does not
// crash the sampler. A leaf with none is still charged to its caller's loop.

// RUN: %cc %s -o %t && %run %t && %expect
// EXPECT: near(loop("callBare").self_s, 0.15)
// EXPECT: near(function("lying").self_s, 0.15)

#include "Inputs/work.h"

void bare(void);
void lying(long Frame);
__asm__(".text\n"
        ".type bare, @function\n"
        "bare: .rept 4000; imul %rax, %rax; .endr\n"
        "  ret\n"
        ".size bare, . - bare\n"
        ".type lying, @function\n"
        "lying: .cfi_startproc\n"
        "  .cfi_def_cfa %rdi, 8\n"
        "  .rept 40000; imul %rax, %rax; .endr\n"
        "  ret\n"
        "  .cfi_endproc\n"
        ".size lying, . - lying\n");

SEPARATE void callBare(double End) {
  while (before(End))
    bare();
}

int main(void) {
  callBare(cpuSeconds() + 0.15);
  const long Frames[] = {0, 1 << 16, -16, 1L << 60, (long)chew};
  for (double End = cpuSeconds() + 0.15; before(End);)
    for (int I = 0; I < 5; ++I)
      lying(Frames[I]);
}
