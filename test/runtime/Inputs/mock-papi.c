//===- mock-papi.c - A PAPI whose events follow the CPU clock -------------===//
//
// Its hardware holds two events. MOCK_FAIL names the step that fails: init,
// add, start, read, or `later` for reads once the thread has run for 0.1 s.
//
// A multiplexed set has a descriptor for each native event, as PAPI's has. They
// are real perf events that count nanoseconds, each on one of the first two
// CPUs that the process may use, and their totals are scaled by whole percents.
//
//===----------------------------------------------------------------------===//

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <linux/perf_event.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { Invalid = -1, System = -3, NoEvent = -7, Conflict = -8, Hardware = 2 };

enum { Preset = -0x7fffffff - 1, Native = 0x40000000 };

static const struct {
  const char *Name;
  int PerMicrosecond;
  /// From two terms, which are both the native event CLOCK0 or CLOCK1.
  const char *Derivation;
  const char *Postfix;
} Events[] = {{"PAPI_TOT_CYC", 3000, "DERIVED_POSTFIX", "N0|3|*|"},
              {"PAPI_TOT_INS", 6000, "DERIVED_POSTFIX", "N0|8|*|N1|2|*|-|"},
              {"PAPI_L1_DCA", 2000, "DERIVED_ADD", ""},
              {"PAPI_L1_DCM", 150, "DERIVED_POSTFIX", "N1|15|100|/|*|"},
              {"PAPI_FLOPS", 1000, "DERIVED_POSTFIX", "N0|N1|/|"}};
enum { NumEvents = sizeof(Events) / sizeof(*Events) };

/// The start of PAPI_event_info_t.
struct EventInfo {
  unsigned Code;
  char Symbol[1024], Short[64], Long[1024];
  int Component;
  char Units[64];
  int Properties[6];
  unsigned Count, Type;
  char Derived[64], Postfix[256];
  unsigned Codes[12];
  char Names[12][256];
};

static const char *Failing;
static cpu_set_t Allowed;
static __thread int Codes[NumEvents], Clocks[NumEvents], Count, Multiplexed;

/// Which of the two clocks an event rests on.
static int clockOf(int Code) { return Code & 1; }

static int openClock(int Which) {
  int Cpu = -1;
  for (int Left = CPU_COUNT(&Allowed) > 1 ? Which : 0; Left >= 0;)
    Left -= CPU_ISSET(++Cpu, &Allowed) != 0;
  struct perf_event_attr Wanted = {.size = sizeof(Wanted),
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = PERF_COUNT_SW_TASK_CLOCK,
                                   .exclude_kernel = 1,
                                   .read_format =
                                       PERF_FORMAT_TOTAL_TIME_ENABLED |
                                       PERF_FORMAT_TOTAL_TIME_RUNNING};
  return (int)syscall(SYS_perf_event_open, &Wanted, 0, Cpu, -1, 0);
}

static long long scaledNanoseconds(int Clock) {
  struct {
    long long Value, Enabled, Running;
  } Raw = {0};
  if (read(Clock, &Raw, sizeof(Raw)) < 0 || Raw.Running == 0)
    return 0;
  return Raw.Enabled * 100 / Raw.Running * Raw.Value / 100;
}

static int fails(const char *Step) {
  return Failing && strcmp(Failing, Step) == 0 ? System : 0;
}

// NOLINTBEGIN(readability-identifier-naming)
int PAPI_library_init(int Version) {
  Failing = getenv("MOCK_FAIL");
  sched_getaffinity(0, sizeof(Allowed), &Allowed);
  if (Version != 0x06000000)
    return Invalid;
  return fails("init") ? System : Version;
}

int PAPI_event_name_to_code(const char *Name, int *Code) {
  if (strncmp(Name, "CLOCK", 5) == 0) {
    *Code = Native + Name[5] - '0';
    return 0;
  }
  for (*Code = Preset; *Code < Preset + NumEvents; ++*Code)
    if (strcmp(Name, Events[*Code - Preset].Name) == 0)
      return 0;
  return NoEvent;
}

int PAPI_get_event_info(int Code, struct EventInfo *Info) {
  *Info = (struct EventInfo){.Count = 2, .Names = {"CLOCK0", "CLOCK0"}};
  Info->Names[0][5] = Info->Names[1][5] = (char)('0' + clockOf(Code));
  strcpy(Info->Derived, Events[Code - Preset].Derivation);
  strcpy(Info->Postfix, Events[Code - Preset].Postfix);
  return 0;
}

int PAPI_create_eventset(int *Set) { return *Set = Count = Multiplexed = 0; }

int PAPI_set_multiplex(int Set) {
  Multiplexed = 1;
  return 0;
}

int PAPI_add_event(int Set, int Code) {
  if (Count == Hardware && !Multiplexed)
    return Conflict;
  if (Multiplexed)
    Clocks[Count] = openClock(clockOf(Code));
  Codes[Count++] = Code;
  return fails("add");
}

int PAPI_read(int Set, long long *Values) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  long long Microseconds = Now.tv_sec * 1000000 + Now.tv_nsec / 1000;
  for (int I = 0; I < Count; ++I)
    Values[I] =
        (Multiplexed ? scaledNanoseconds(Clocks[I]) / 1000 : Microseconds) *
        (Codes[I] < 0 ? Events[Codes[I] - Preset].PerMicrosecond : 1000);
  return fails("read") || (Microseconds > 100000 && fails("later")) ? System
                                                                    : 0;
}

int PAPI_cleanup_eventset(int Set) {
  while (Multiplexed && Count > 0)
    close(Clocks[--Count]);
  return 0;
}

const char *PAPI_strerror(int Code) {
  return Code == NoEvent ? "no such event" : "mock failure";
}

int PAPI_start(int Set) { return fails("start"); }
int PAPI_thread_init(unsigned long (*Identify)(void)) { return 0; }
int PAPI_unregister_thread(void) { return 0; }
int PAPI_multiplex_init(void) { return 0; }
int PAPI_assign_eventset_component(int Set, int Component) { return 0; }
int PAPI_stop(int Set, long long *Values) { return 0; }
int PAPI_destroy_eventset(int *Set) { return 0; }
const void *PAPI_get_component_info(int Component) { return NULL; }
// NOLINTEND(readability-identifier-naming)
