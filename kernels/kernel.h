//===- kernel.h - Arguments, memory and checks for the kernels ----*- C -*-===//
//
// A kernel takes its sizes as optional arguments, prints one line that depends
// only on them, and exits with 0, with 1 if its result is wrong, or with 2 if
// it could not run.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_KERNELS_KERNEL_H
#define LOOPREPORT_KERNELS_KERNEL_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/// Marks the code to study. It is compiled as a library routine would be,
/// knowing neither its sizes nor where its arrays came from.
#define KERNEL __attribute__((noinline))

#define COUNT_OF(Array) ((int)(sizeof(Array) / sizeof((Array)[0])))

enum { ExitWrongResult = 1, ExitCannotRun = 2 };

/// A positional argument from 1 to Max. `*Value` starts as its default.
typedef struct {
  const char *Name;
  long *Value;
  long Max;
} Argument;

static inline _Noreturn void exitWithUsage(const char *Program,
                                           const Argument *Args, int Count) {
  fprintf(stderr, "usage: %s", Program);
  for (int I = 0; I < Count; ++I)
    fprintf(stderr, " [%s]", Args[I].Name);
  fputc('\n', stderr);
  exit(ExitCannotRun);
}

static inline void parseArguments(int argc, char **argv, const Argument *Args,
                                  int Count) {
  if (argc - 1 > Count) {
    fprintf(stderr, "too many arguments\n");
    exitWithUsage(argv[0], Args, Count);
  }
  for (int I = 0; I < argc - 1; ++I) {
    const char *Text = argv[I + 1];
    char *End;
    long Value = strtol(Text, &End, 10);
    if (*End || Value < 1 || Value > Args[I].Max) {
      fprintf(stderr, "%s must be a whole number from 1 to %ld, not '%s'\n",
              Args[I].Name, Args[I].Max, Text);
      exitWithUsage(argv[0], Args, Count);
    }
    *Args[I].Value = Value;
  }
}

/// Returns zeroed memory, or exits.
static inline void *allocate(long Count, size_t Size) {
  void *Memory = calloc((size_t)Count, Size);
  if (!Memory) {
    fprintf(stderr, "out of memory for %ld elements of %zu bytes\n", Count,
            Size);
    exit(ExitCannotRun);
  }
  return Memory;
}

/// Returns the next of a fixed sequence of numbers spread evenly over [-1, 1).
static inline double nextRandom(void) {
  static uint64_t State = 1;
  State = State * 6364136223846793005u + 1442695040888963407u;
  return (double)(State >> 11) * 0x1p-52 - 1;
}

/// Exits unless Actual is within Tolerance of Expected. A NaN never is.
static inline void checkClose(const char *What, long Index, double Actual,
                              double Expected, double Tolerance) {
  if (fabs(Actual - Expected) <= Tolerance)
    return;
  fprintf(stderr, "wrong result: %s %ld is %.17g, expected %.17g\n", What,
          Index, Actual, Expected);
  exit(ExitWrongResult);
}

#endif // LOOPREPORT_KERNELS_KERNEL_H
