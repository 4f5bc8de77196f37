//===- CreateThread.cpp - Samples each new thread from its start ----------===//
//
// Stands in front of libc's pthread_create, so that threads are sampled whether
// or not they run instrumented code.
//
//===----------------------------------------------------------------------===//

#include "runtime/Runtime.h"
#include "runtime/Threads.h"

#include <dlfcn.h>
#include <pthread.h>

using namespace loopreport::rt;

using CreateFunction = int(pthread_t *, const pthread_attr_t *,
                           void *(*)(void *), void *);

#ifdef LOOPREPORT_STATIC_RUNTIME
// In libc.a, pthread_create is a weak alias of this.
extern "C" CreateFunction createInLibc asm("__pthread_create");

static CreateFunction *nextCreate() { return createInLibc; }
#else
static CreateFunction *nextCreate() {
  static std::atomic<void *> Next;
  if (!Next)
    Next = dlsym(RTLD_NEXT, "pthread_create");
  return reinterpret_cast<CreateFunction *>(Next.load());
}
#endif

/// Stacks up to this size get room for a sample: the kernel's signal frame,
/// which is 11 KiB with AMX, and our handler.
constexpr size_t SmallStack = size_t{256} * 1024;
constexpr size_t SampleHeadroom = size_t{16} * 1024;

static void padSmallStack(pthread_attr_t &Attributes) {
  void *Lowest = nullptr;
  size_t Size = 0;
  if (pthread_attr_getstack(&Attributes, &Lowest, &Size) != 0)
    return;
  // glibc keeps the top of a stack that the program supplies, and otherwise 0.
  bool Supplied = Lowest && toWord(Lowest) + Size != 0;
  if (!Supplied && Size != 0 && Size <= SmallStack)
    pthread_attr_setstacksize(&Attributes, Size + SampleHeadroom);
}

static void *runThread(void *Reserved) {
  auto *Slot = static_cast<ThreadSlot *>(Reserved);
  {
    SignalBlock Block;
    Slot->enter();
  }
  return Slot->Routine(Slot->Argument);
}

extern "C" [[gnu::visibility("default")]] int
pthread_create(pthread_t *Thread, const pthread_attr_t *Attributes,
               void *(*Routine)(void *), void *Argument) noexcept {
  ThreadSlot *Slot = nullptr;
  {
    SignalBlock Block;
    if (ensureStarted())
      Slot = ThreadSlot::reserve();
  }
  if (!Slot)
    return nextCreate()(Thread, Attributes, Routine, Argument);

  // A shallow copy, which is only read and so must not be destroyed.
  pthread_attr_t Padded;
  if (Attributes) {
    Padded = *Attributes;
    padSmallStack(Padded);
  }
  Slot->Routine = Routine;
  Slot->Argument = Argument;
  int Error =
      nextCreate()(Thread, Attributes ? &Padded : nullptr, runThread, Slot);
  if (Error != 0)
    Slot->release();
  return Error;
}
