//===- Attach.cpp - The entry point of instrumented code ------------------===//
//
// Called once by each thread in each instrumented module, from wherever the
// program may be: a constructor, a signal handler, a thread's last destructor.
//
//===----------------------------------------------------------------------===//

#include "runtime/Runtime.h"
#include "runtime/Threads.h"
#include "runtime/store/Examiner.h"
#include "runtime/store/Modules.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Warning.h"

using namespace loopreport;
using namespace loopreport::rt;

/// Returns Begin itself, which nobody reads, if there is no storage.
static char *findCounters(char *Begin, const char *End) {
  if (!ensureStarted())
    return Begin;
  ThreadSlot *Slot = ThreadSlot::current();
  if (Begin == End)
    return Begin;

  if (format::ExaminerState *Shared = examiner())
    Shared->IsCounted = true;

  Image Loaded;
  if (Slot && findImage(toWord(Begin), Loaded))
    if (uint32_t Module = moduleId(Loaded); Module != format::NoModule)
      if (char *Counters = Slot->counters(Module, End - Begin))
        return Counters;

  storage::loseCounts();
  if (storage::isOpen())
    warnOnce("a thread got no storage for its counters", "", 0,
             "the profile will have no counts");
  return Begin;
}

extern "C" [[gnu::visibility("default")]] uintptr_t
loopreport_attach_v1(char *Begin, char *End, uintptr_t *Bias) {
  SignalBlock Block;
  *Bias = toWord(findCounters(Begin, End)) - toWord(Begin) + format::BiasOffset;
  return *Bias;
}
