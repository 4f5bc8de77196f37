// Time with all signals blocked is unsampled. It is not charged to the loop
// that unblocks them, however short the stretches are.

// RUN: %cc %s -o %t && %run %t && %expect
// EXPECT: near(summary.unsampled_s, 0.2 + 10 * 0.02)
// EXPECT: loop("toggle").total_s < 0.03 and near(loop("burn").self_s, 0.1)
// EXPECT: counts("count") == (1, 1013)

#include "Inputs/work.h"
#include <signal.h>

static sigset_t All;

SEPARATE void toggle(int Times, double Seconds) {
  for (int I = 0; I < Times; ++I) {
    sigset_t Old;
    sigprocmask(SIG_BLOCK, &All, &Old);
    burn(Seconds);
    sigprocmask(SIG_SETMASK, &Old, NULL);
  }
}

int main(int argc, char **argv) {
  sigfillset(&All);
  toggle(argc, 0.2);
  toggle(argc * 10, 0.02);
  burn(0.1);
  sigprocmask(SIG_BLOCK, &All, NULL);
  count(argc * 1013);
}
