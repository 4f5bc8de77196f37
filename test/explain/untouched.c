// The copy that is traced runs on past the pause, through the program's writes
// to its output, to a file and to shared memory. None of them may happen twice.
//
// RUN: clang -O2 %flags %s -o %t
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d
// RUN: loopreport run --explain -o profile %t > output
// RUN: seq 0 999 | diff - output
// RUN: seq 0 999 | diff - appended
// RUN: %checker report profile %s
// EXPECT: loop('work').memory
// EXPECT: counts('work') == (1000, 1000 * 500000)
//
// The pauses are not in the wall time, which for one busy thread is its CPU time
// and what it waited for a CPU.
// EXPECT: run.wall_s < run.cpu_s + int(open('schedule').read().split()[1]) / 1e9 + 0.15
//
// The program's data is not in the profile.
// RUN: not grep -r -a -q SECRETSECRET profile
//
// Without an examiner, the variable that names one does nothing.
// RUN: rm appended && env LOOPREPORT_EXAMINER=absent LOOPREPORT_OUTPUT=plain %t > output
// RUN: seq 0 999 | diff - appended

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Rounds = 1000, Steps = 500000 };
static char Text[4096];

__attribute__((noinline)) void work(volatile long *Shared,
                                    volatile char *Data) {
  for (int i = 0; i < Steps; ++i)
    *Shared += Data[i % sizeof(Text)] != 0;
}

int main(void) {
  for (unsigned i = 0; i < sizeof(Text); ++i)
    ((volatile char *)Text)[i] = (char)("tfdsfu"[i % 6] - 33);
  int File = open("mapped", O_RDWR | O_CREAT | O_TRUNC, 0600);
  if (ftruncate(File, sizeof(long)) != 0)
    return 1;
  long *Shared =
      mmap(0, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
  for (int Round = 0; Round < Rounds; ++Round) {
    work(Shared, Text);
    printf("%d\n", Round);
    fflush(stdout);
    FILE *Log = fopen("appended", "a");
    fprintf(Log, "%d\n", Round);
    fclose(Log);
  }
  char Schedule[100];
  if (!fgets(Schedule, sizeof(Schedule), fopen("/proc/self/schedstat", "r")))
    return 1;
  fputs(Schedule, fopen("schedule", "w"));
  // It has no child that it did not start.
  return *Shared != (long)Rounds * Steps || waitpid(-1, 0, WNOHANG) != -1;
}
