//===- mock-papi.c - A PAPI whose events follow the CPU clock -------------===//
//
// Its hardware holds two events. MOCK_FAIL names the step that fails: init,
// add, start, read, or `later` for reads once the thread has run for 0.1 s.
//
//===----------------------------------------------------------------------===//

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { Invalid = -1, System = -3, NoEvent = -7, Conflict = -8, Hardware = 2 };

static const struct {
  const char *Name;
  int PerMicrosecond;
} Events[] = {{"PAPI_TOT_CYC", 3000},
              {"PAPI_TOT_INS", 6000},
              {"PAPI_L1_DCA", 2000},
              {"PAPI_L1_DCM", 150}};
enum { NumEvents = sizeof(Events) / sizeof(*Events) };

static const char *Failing;
static __thread int Codes[NumEvents], Count, Multiplexed;

static int fails(const char *Step) {
  return Failing && strcmp(Failing, Step) == 0 ? System : 0;
}

// NOLINTBEGIN(readability-identifier-naming)
int PAPI_library_init(int Version) {
  Failing = getenv("MOCK_FAIL");
  if (Version != 0x06000000)
    return Invalid;
  return fails("init") ? System : Version;
}

int PAPI_event_name_to_code(const char *Name, int *Code) {
  for (*Code = 0; *Code < NumEvents; ++*Code)
    if (strcmp(Name, Events[*Code].Name) == 0)
      return 0;
  return NoEvent;
}

int PAPI_create_eventset(int *Set) { return *Set = Count = Multiplexed = 0; }

int PAPI_set_multiplex(int Set) {
  Multiplexed = 1;
  return 0;
}

int PAPI_add_event(int Set, int Code) {
  if (Count == Hardware && !Multiplexed)
    return Conflict;
  Codes[Count++] = Code;
  return fails("add");
}

int PAPI_read(int Set, long long *Values) {
  struct timespec Now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  long long Microseconds = Now.tv_sec * 1000000 + Now.tv_nsec / 1000;
  for (int I = 0; I < Count; ++I)
    Values[I] = Microseconds * Events[Codes[I]].PerMicrosecond;
  return fails("read") || (Microseconds > 100000 && fails("later")) ? System
                                                                    : 0;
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
int PAPI_cleanup_eventset(int Set) { return 0; }
int PAPI_destroy_eventset(int *Set) { return 0; }
const void *PAPI_get_component_info(int Component) { return NULL; }
// NOLINTEND(readability-identifier-naming)
