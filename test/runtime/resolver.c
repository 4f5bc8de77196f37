// An ifunc resolver runs before the runtime can. A loop in one does no harm.

// RUN: %cc %s -o %t && %run %t && %expect
// RUN: %cc %s -o %t -static && %run %t && %expect
// EXPECT: counts("count") == (1, 1021) and run.complete

#include "Inputs/work.h"

static volatile int Trips = 5;

static int chosen(void) { return 1021; }

__attribute__((used)) static void *resolve(void) {
  volatile int Sum = 0;
  for (int I = 0; I < Trips; ++I)
    Sum += I;
  return Sum == 10 ? (void *)chosen : NULL;
}

int trips(void) __attribute__((ifunc("resolve")));

int main(void) { count(trips()); }
