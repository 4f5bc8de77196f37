// Time, counts and events cover the region of interest and nothing else, in all
// threads, in a forked child, and if the process is killed.

// RUN: %cc %s -o %t && %run %t twice && %expect TWICE COUNTS
// RUN: %cc %s -o %t.static -static && %run %t.static twice && %expect TWICE COUNTS
// TWICE: near(loop("burn").self_s, 4 * 0.1) and near(run.cpu_s, 4 * 0.1)
// TWICE: near(loop("burn").max_thread_s, 2 * 0.1) and summary.unsampled_s < 0.05
// TWICE: run.region_of_interest and run.complete
// COUNTS: counts("count") == (4, 2 * (103 + 10007))
// COUNTS: counts("setUp") == (0, 0) and loop("setUp").total_s == 0

// An iteration counts if it begins inside, and an entry if its first does.
// RUN: %run %t steps && %expect STEPS
// STEPS: counts("steps") == (0, 4) and counts("count") == (4, 3 + 4 + 5 + 6)
// STEPS: run.wall_s < 0.5

// RUN: %run %t short && %expect SHORT
// SHORT: counts("count") == (400, 400 * 7) and loop("setUp").total_s == 0
// SHORT: abs(loop("burn").self_s - 0.2) < 0.1 and near(run.cpu_s, 400 * 0.0005)

// RUN: %run %t fork && %expect FORK
// FORK: counts("count") == (4, 11 + 2 * 101 + 1009) and run.processes == 3
// FORK: counts("setUp") == (0, 0) and run.cpu_s < 0.05

// RUN: %run not --crash %t killed && %expect KILLED
// KILLED: counts("count") == (1, 103) and near(run.cpu_s, 0.1) and not run.complete

// RUN: %run LOOPREPORT_PAPI=%papi LOOPREPORT_COUNTERS=perf::PAGE-FAULTS %t pages
// RUN: %expect PAGES
// PAGES: 1000 <= event(summary, "perf::PAGE-FAULTS") < 1050

// The program sleeps through the delay, undisturbed.
// RUN: %run LOOPREPORT_START=1.5 %t delay && %expect DELAY
// DELAY: counts("count") == (1, 10007) and counts("setUp") == (0, 0)
// DELAY: near(run.cpu_s, 0.1) and near(loop("burn").self_s, 0.1)
// DELAY: run.threads_started == 1
// RUN: %run LOOPREPORT_START=1000 %t steps && %expect NEVER
// NEVER: counts("count") == (0, 0) and run.cpu_s == 0
// RUN: loopreport %t.profile | grep 'The region of interest never began'
// RUN: %run LOOPREPORT_START=10% %t steps 2>&1 | FileCheck %s && %expect STEPS
// CHECK: loopreport: LOOPREPORT_START must be a number of seconds, {{.*}} not 10%

// A plain build links and runs, and `loopreport run` sees its region.
// DEFINE: %{plain} = -O2 -g -Wall -Werror -Wno-comment $(loopreport flags --spell-out include)
// RUN: gcc %{plain} -fno-pie -no-pie %s -o %t && %t fork && rm -r %t.profile
// RUN: loopreport run -o %t.profile -- %t twice && %expect TWICE
// RUN: printf '#include <loopreport.h>\nint main(void) { loopreport_start(); return 0; }\n' > %t.c
// RUN: for BUILD in 'gcc -std=c89 -pedantic -masm=intel' 'g++ -flto' \
// RUN:   'clang -fno-pie -no-pie -fuse-ld=lld'; do rm -r %t.profile; \
// RUN:   $BUILD %{plain} %t.c -o %t && %t && loopreport run -o %t.profile -- %t \
// RUN:   && %expect SEEN || exit 1; done
// SEEN: run.region_of_interest
// RUN: gcc %{plain} -static %t.c -o %t && %t
// RUN: gcc %{plain} -DLOOPREPORT_DISABLE -S %t.c -o - | not grep loopreport_measure

#include "../../runtime/include/loopreport.h"
#include "Inputs/pages.h"
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int One = 1;
static pthread_barrier_t Both;

SEPARATE void setUp(double Seconds) {
  for (double End = cpuSeconds() + Seconds; before(End);)
    chew();
}

/// The leader opens and closes the window while the other thread waits.
static void *phase(void *Leads, int Trips) {
  setUp(0.05);
  pthread_barrier_wait(&Both);
  if (Leads)
    loopreport_start();
  pthread_barrier_wait(&Both);
  count(Trips * One);
  burn(0.1);
  pthread_barrier_wait(&Both);
  if (Leads)
    loopreport_stop();
  pthread_barrier_wait(&Both);
  count(5 * One);
  return NULL;
}

static void *twice(void *Leads) {
  phase(Leads, 103);
  return phase(Leads, 10007);
}

SEPARATE void steps(int N) {
  for (int I = 0; I < N; ++I) {
    if (I == 3 * One)
      loopreport_start();
    if (I == 7 * One)
      loopreport_stop();
    count(I);
  }
}

static int forked(void) {
  int Status = 0;
  if (fork() == 0)
    return 1;
  assert(wait(&Status) > 0 && Status == 0);
  return 0;
}

static void forks(void) {
  setUp(0.05);
  loopreport_start();
  count(11 * One);
  int IsChild = forked();
  count(101 * One);
  loopreport_stop();
  if (IsChild || !forked())
    return;
  setUp(0.05);
  loopreport_start();
  count(1009 * One);
}

int main(int Argc, char **Argv) {
  const char *Case = Argv[1];
  if (strcmp(Case, "twice") == 0) {
    pthread_t Other;
    pthread_barrier_init(&Both, NULL, 2);
    pthread_create(&Other, NULL, twice, NULL);
    twice(&Other);
    pthread_join(Other, NULL);
  } else if (strcmp(Case, "steps") == 0) {
    usleep(500000);
    steps(10 * One);
  } else if (strcmp(Case, "short") == 0) {
    for (int I = 0; I < 400; ++I) {
      setUp(0.0003);
      loopreport_start();
      count(7 * One);
      burn(0.0005);
      loopreport_stop();
    }
  } else if (strcmp(Case, "fork") == 0) {
    forks();
  } else if (strcmp(Case, "killed") == 0) {
    pthread_barrier_init(&Both, NULL, 1);
    phase(&Both, 103);
    setUp(0.1);
    raise(SIGKILL);
  } else if (strcmp(Case, "pages") == 0) {
    touch(3000);
    loopreport_start();
    touch(1000);
    loopreport_stop();
    touch(3000);
  } else {
    setUp(0.05);
    count(103 * One);
    assert(sleep(2) == 0);
    count(10007 * One);
    burn(0.1);
  }
}
