// A program that the kernel marks as secure ignores our variables and writes
// nothing. Making a setuid program takes root, so this one fakes the mark.

// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir && %cc %s -o %t
// RUN: LOOPREPORT_OUTPUT=chosen LOOPREPORT_FREQUENCY=bad %t > %t.out 2>&1
// RUN: %t >> %t.out 2>&1
// RUN: test -z "$(ls)" && test ! -s %t.out

#include "Inputs/work.h"
#include <sys/auxv.h>

unsigned long getauxval(unsigned long Type) { return Type == AT_SECURE; }

int main(int argc, char **argv) { count(argc * 100); }
