//===- Events.cpp - PAPI's counts of a measured region --------------------===//

#include "runtime/harness/Events.h"

#include "runtime/support/Papi.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <unistd.h>

namespace loopreport::harness {
namespace {

papi::Library Papi;
int Codes[format::MaxEvents];
unsigned Count;
int64_t *Totals;

thread_local int Set = papi::NoSet;
thread_local long long Before[format::MaxEvents];

void check(const char *Step, int Code) {
  if (Code < papi::Ok)
    fail(Step, Papi.explain(Code));
}

} // namespace

void fail(const char *Problem, const char *Cause) {
  std::fprintf(stderr, "loopreport: %s: %s\n", Problem, Cause);
  _exit(2);
}

void prepareEvents(int64_t *Sums) {
  const char *Names = std::getenv(EventsVariable);
  if (!Names || !*Names)
    return;
  const char *Path = std::getenv(papi::PathVariable);
  if (const char *Why = Papi.load({dlopen, dlsym, dlerror}, Path ? Path : ""))
    fail("cannot load PAPI", Why);
  check("PAPI_library_init", Papi.initialize());
  check("PAPI_thread_init", Papi.ThreadInit(pthread_self));
  char *Copy = strdup(Names);
  char *Rest = Copy;
  while (Rest && Count < format::MaxEvents) {
    const char *Name = strsep(&Rest, ",");
    check(Name, Papi.NameToCode(Name, &Codes[Count++]));
  }
  std::free(Copy);
  Totals = Sums;
}

extern "C" void loopreport_events_begin() {
  if (Count == 0)
    return;
  if (Set == papi::NoSet)
    if (papi::Library::Failure Failed =
            Papi.open(Set, Codes, Count, /*Multiplexed=*/false, Before))
      check(Failed.Step, Failed.Code);
  check("PAPI_read", Papi.Read(Set, Before));
}

extern "C" void loopreport_events_end() {
  if (Count == 0)
    return;
  long long After[format::MaxEvents];
  check("PAPI_read", Papi.Read(Set, After));
  for (unsigned I = 0; I < Count; ++I)
    std::atomic_ref(Totals[I]) += After[I] - Before[I];
}

} // namespace loopreport::harness
