// Signals reach the command once, and its profile survives them.

// DEFINE: %{expect} = %checker report %t.profile %s
// DEFINE: %{send} = rm -rf %t.profile; %python %S/Inputs/interrupt.py
// DEFINE: %{run} = loopreport run -o %t.profile %t
// RUN: clang -O2 %flags %s -o %t

// RUN: %{send} SIGTERM %{run} | grep -x 143 && %{expect} KILLED
// RUN: %{send} SIGHUP %{run} | grep -x 129 && %{expect} KILLED
// RUN: %{send} ctrl-c %{run} | grep -x 130 && %{expect} KILLED
// KILLED: counts("count") == (1, 77) and not run.complete

// RUN: %{send} SIGINT %{run} catch | grep -x 1 && %{expect} CAUGHT
// RUN: %{send} ctrl-c %{run} catch | grep -x 1 && %{expect} CAUGHT
// CAUGHT: counts("count") == (1, 77) and run.complete

#include "../runtime/Inputs/work.h"
#include <signal.h>
#include <unistd.h>

static volatile int Trips = 77;
static volatile sig_atomic_t Caught;

static void note(int Signal) { ++Caught; }

/// Exits with the number of signals that it caught.
int main(int argc, char **argv) {
  if (argc > 1)
    signal(SIGINT, note);
  count(Trips);
  write(STDOUT_FILENO, "ready\n", 6);
  while (!Caught)
    usleep(1000);
  usleep(100000);
  return Caught;
}
