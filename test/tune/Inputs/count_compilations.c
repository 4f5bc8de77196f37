// Preloaded into a build, this appends to the file $COMPILED the name of each
// source that a compiler worked on to its end.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static long faults(void) {
  struct rusage Usage;
  getrusage(RUSAGE_CHILDREN, &Usage);
  return Usage.ru_minflt;
}
static char **Words;
static long Faults;
__attribute__((constructor)) static void start(int Count, char **All) {
  Words = All, Faults = faults();
}

// A driver leaves the work to its children.
__attribute__((destructor)) static void end(void) {
  const char *Name = program_invocation_short_name;
  if (faults() != Faults ||
      !(strstr(Name, "clang") || !strcmp(Name, "cc1") || !strcmp(Name, "f951")))
    return;
  int Log =
      syscall(SYS_openat, AT_FDCWD, getenv("COMPILED"), O_WRONLY | O_APPEND);
  for (; *Words; ++Words) {
    const char *End = strrchr(*Words, '.');
    if (End && End != *Words && !strchr(*Words, ' ') &&
        (!strcmp(End, ".c") || !strcmp(End, ".f90")))
      dprintf(Log, "%s\n", *Words);
  }
}
