//===- Selection.cpp - Which events this process counts -------------------===//

#include "runtime/events/Selection.h"
#include "runtime/events/SideStack.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/CoreKinds.h"
#include "runtime/support/Linkage.h"
#include "runtime/support/Text.h"
#include "runtime/support/Warning.h"

using namespace loopreport::format;

namespace loopreport::rt::events {

namespace {

Selection Chosen;
std::atomic<bool> Ready;
ReaderWriterLock Calls;
SideStack *Stack;

/// The names of Chosen's events, each ended by a zero byte.
Text<2052> Names;
/// Why events are left out, and why a thread does not count the rest.
Text<2048> Refusals;
Text<256> ThreadProblem;
std::atomic<bool> HasThreadProblem;

/// Of all the processes of a profile, only the first prints the problem.
void record(const char *Problem) {
  if (!storage::add(ChunkKind::EventProblem, Problem, length(Problem)))
    return;
  File Directory(profileDirectory(), O_PATH | O_DIRECTORY);
  if (File(EventWarningFile, O_WRONLY | O_CREAT | O_EXCL, 0666, Directory.fd())
          .error() != -EEXIST)
    warn("cannot count events: ", Problem, 0, "timing is not affected");
}

Text<2048> &refuse() { return Refusals << (Refusals.size() != 0 ? "; " : ""); }

void refuse(const char *What, papi::Library::Failure Failed) {
  refuse() << What << " (" << Failed.Step << ": "
           << Chosen.Papi.explain(Failed.Code) << ')';
}

/// Open takes a set and room for its values, as Selection::open does.
template <typename Opener> papi::Library::Failure tryOpening(Opener Open) {
  int Set = papi::NoSet;
  long long Values[Descriptors::Capacity];
  auto Failed = Open(Set, Values);
  Chosen.Papi.close(Set, Values);
  return Failed;
}

papi::Library::Failure tryAlone(int Code) {
  return tryOpening([&](int &Set, long long *Values) {
    return Chosen.Papi.open(Set, &Code, 1, /*Multiplexed=*/false, Values);
  });
}

papi::Library::Failure tryTogether() {
  return tryOpening(
      [](int &Set, long long *Values) { return Chosen.open(Set, Values); });
}

void forgetEvents() {
  Chosen.Count = 0;
  Chosen.Natives.clear();
  Names.truncate(0);
  Refusals.truncate(0);
}

bool isChosen(const char *Name) {
  for (const char *Listed = Names.data(); Listed != Names.data() + Names.size();
       Listed += length(Listed) + 1)
    if (equalBytes(Listed, Name, length(Name) + 1))
      return true;
  return false;
}

void consider(const char *Name) {
  int Code = 0;
  if (*Name == 0 || isChosen(Name))
    return;
  if (Chosen.Count == MaxEvents) {
    (refuse() << Name << " (the limit is ").number(MaxEvents) << " events)";
  } else if (int Result = Chosen.Papi.NameToCode(Name, &Code)) {
    refuse(Name, {"PAPI_event_name_to_code", Result});
  } else if (auto Failed = tryAlone(Code)) {
    refuse(Name, Failed);
  } else if (const char *Reason = Chosen.Timed
                                      ? Chosen.Natives.add(Chosen.Papi, Code)
                                      : nullptr) {
    refuse() << Name << " (" << Reason << ')';
  } else {
    Chosen.Codes[Chosen.Count++] = Code;
    Names << Name << '\0';
  }
}

void considerEach(const char *List) {
  static Text<2048> Name;
  for (const char *C = List; *C != 0; C += *C == ',') {
    Name.truncate(0);
    for (; *C != 0 && *C != ','; ++C)
      if (static_cast<unsigned char>(*C) > ' ')
        Name << *C;
    consider(Name.data());
  }
}

unsigned long identifyThread() { return sys(SYS_gettid); }

void choose() {
  const papi::Library &Papi = Chosen.Papi;
  int Result = Papi.initialize();
  if (Result < 0)
    return refuse("PAPI does not start", {"PAPI_library_init", Result});
  if ((Result = Papi.ThreadInit(identifyThread)) != papi::Ok)
    return refuse("PAPI does not start", {"PAPI_thread_init", Result});
  if (const char *Reason = Papi.whyDisabled()) {
    refuse() << "PAPI has turned CPU events off (" << Reason << ')';
    return;
  }
  considerEach(eventNames());
  Chosen.Multiplexed = Chosen.Count > 1 && tryTogether();
  if (!Chosen.Multiplexed && !countOnSomeCpusOnly(eventNames()))
    return;
  // Time on the other kind of core would be taken for another event's turn.
  if (Chosen.Multiplexed && findCoreKinds().Allowed > 1) {
    refuse() << "the events do not fit together, and cannot be multiplexed "
                "over different kinds of core; ask for fewer, or keep the "
                "program on one kind with taskset";
    Chosen.Count = 0;
    return;
  }

  forgetEvents();
  Chosen.Timed = true;
  considerEach(eventNames());
  if (Chosen.Count == 0)
    return;
  Papi.MultiplexInit();
  if (auto Failed = tryTogether()) {
    refuse(Chosen.Multiplexed
               ? "the events do not fit together, even multiplexed"
               : "PAPI cannot tell on which CPUs the events count",
           Failed);
    Chosen.Count = 0;
  }
}

bool load() {
  const papi::Loader *Loader = dynamicLoader();
  if (samplingFrequency() == 0)
    refuse() << "they are read at each sample, and sampling is off";
  else if (!Loader)
    refuse() << "a static program cannot load PAPI";
  else if (threadSanitizer)
    refuse() << "PAPI cannot be read safely under ThreadSanitizer";
  else if (Loader->Find(RTLD_DEFAULT, "PAPI_library_init"))
    refuse() << "the program uses PAPI itself";
  else if (const char *Reason = Chosen.Papi.load(*Loader, papiPath()))
    refuse() << "cannot load PAPI (" << Reason << "); " << papi::HowToInstall;
  else if (Stack = mapZeroed<SideStack>(); !Stack)
    refuse() << "out of memory";
  // The program's next dlerror must not find one of ours.
  if (Loader)
    Loader->LastError();
  return Stack != nullptr;
}

void publish() {
  if (Refusals.size() != 0)
    record(Refusals.data());
  if (Chosen.Count == 0)
    return;
  auto *List = static_cast<EventListRecord *>(
      storage::allocate(sizeof(EventListRecord) + Names.size()));
  if (!List)
    return;
  *List = {Chosen.Count, Chosen.Multiplexed};
  copyBytes(List + 1, Names.data(), Names.size());
  storage::publish(List, ChunkKind::EventList);
  Ready = true;
}

} // namespace

void selectEvents() {
  if (*eventNames() == 0)
    return;
  if (load())
    Stack->run(choose);
  publish();
}

void selectEventsInChild() {
  if (!Ready.exchange(false))
    return;
  forgetEvents();
  Chosen.Multiplexed = Chosen.Timed = false;
  HasThreadProblem = false;
  if (Calls.resetAfterFork())
    refuse() << "a child was forked while another thread was in PAPI";
  else
    Stack->run(choose);
  publish();
}

const Selection *selection() { return Ready ? &Chosen : nullptr; }

ReaderWriterLock &lock() { return Calls; }

void threadFailed(const char *Problem, const char *Detail) {
  if (HasThreadProblem.exchange(true))
    return;
  ThreadProblem.truncate(0);
  ThreadProblem << Problem;
  if (Detail)
    ThreadProblem << ": " << Detail;
  record(ThreadProblem.data());
}

} // namespace loopreport::rt::events
