// A program that the kernel marks as secure ignores our variables and writes
// nothing. Making a setuid program takes root, so this one fakes the mark.

// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir && %cc -DSECURE %s -o %t
// RUN: LOOPREPORT_OUTPUT=chosen LOOPREPORT_FREQUENCY=bad %t > %t.out 2>&1
// RUN: %t >> %t.out 2>&1
// RUN: test -z "$(ls)" && test ! -s %t.out
// RUN: %cc %s -o %t && LOOPREPORT_OUTPUT=chosen %t && ls chosen/*.process

#include "Inputs/work.h"
#include <sys/auxv.h>

#ifdef SECURE
unsigned long getauxval(unsigned long Type) { return Type == AT_SECURE; }
#endif

int main(int argc, char **argv) { count(argc * 100); }
