//===- Events.cpp - PAPI's counts of a measured region --------------------===//

#include "runtime/harness/Events.h"

#include "runtime/events/Descriptors.h"
#include "runtime/support/CoreKinds.h"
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
/// Whether an event stands still on some CPUs. The set is then opened as a
/// multiplexed one, whose descriptors tell for how long each event counted.
bool Timed;

thread_local int Set = papi::NoSet;
thread_local long long Before[format::MaxEvents];
thread_local rt::events::Descriptors Held;

void check(const char *Step, int Code) {
  if (Code < papi::Ok)
    fail(Step, Papi.explain(Code));
}

void openSet() {
  // One thread's new descriptors must not be taken for another's.
  static pthread_mutex_t Opening = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&Opening);
  if (Timed)
    Held.beforeOpening();
  if (auto Failed = Papi.open(Set, Codes, Count, Timed, Before))
    check(Failed.Step, Failed.Code);
  if (Timed && !Held.afterOpening())
    fail("cannot count events", "PAPI's descriptors are not in /proc");
  pthread_mutex_unlock(&Opening);
}

/// PAPI would scale such an event as if all CPUs were alike, or give 0.
void checkAlwaysCounted() {
  rt::events::RawCount Counts[rt::events::Descriptors::Capacity];
  if (!Held.read(Counts))
    fail("cannot count events", "PAPI's descriptors cannot be read");
  for (unsigned I = 0; I < Held.size(); ++I)
    if (Counts[I].RunningNs < Counts[I].EnabledNs)
      fail("an event was not counted all the time",
           "it counts on only some CPUs, such as the P-cores of a hybrid CPU; "
           "name one of those in cpu_affinity");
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
  Timed = rt::countOnSomeCpusOnly(Names);
  if (Timed)
    check("PAPI_multiplex_init", Papi.MultiplexInit());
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
    openSet();
  check("PAPI_read", Papi.Read(Set, Before));
}

extern "C" void loopreport_events_end() {
  if (Count == 0)
    return;
  long long After[format::MaxEvents];
  check("PAPI_read", Papi.Read(Set, After));
  if (Timed)
    checkAlwaysCounted();
  for (unsigned I = 0; I < Count; ++I)
    std::atomic_ref(Totals[I]) += After[I] - Before[I];
}

} // namespace loopreport::harness
