//===- CreateThread.cpp - Samples each new thread from its start ----------===//

#include "runtime/CreateThread.h"
#include "runtime/Runtime.h"
#include "runtime/Threads.h"
#include "runtime/sampling/SampleSignal.h"
#include "runtime/store/Settings.h"
#include "runtime/support/Linkage.h"

#include <threads.h>

namespace loopreport::rt {
namespace {

/// Stacks up to this size get room for a sample: the kernel's signal frame,
/// which is 11 KiB with AMX, and our handler.
constexpr size_t SmallStack = size_t{256} * 1024;
constexpr size_t SampleHeadroom = size_t{16} * 1024;

void padSmallStack(pthread_attr_t &Attributes) {
  void *Lowest = nullptr;
  size_t Size = 0;
  if (pthread_attr_getstack(&Attributes, &Lowest, &Size) != 0)
    return;
  // glibc keeps the top of a stack that the program supplies, and otherwise 0.
  bool Supplied = Lowest && toWord(Lowest) + Size != 0;
  if (!Supplied && Size != 0 && Size <= SmallStack)
    pthread_attr_setstacksize(&Attributes, Size + SampleHeadroom);
}

void *runThread(void *Reserved) {
  auto *Slot = static_cast<ThreadSlot *>(Reserved);
  void *(*Routine)(void *) = Slot->Routine;
  void *Argument = Slot->Argument;
  {
    SignalBlock Block;
    Slot->enter();
  }
  return Routine(Argument);
}

int createThread(pthread_t *Thread, const pthread_attr_t *Attributes,
                 void *(*Routine)(void *), void *Argument) {
  ThreadSlot *Slot = nullptr;
  {
    SignalBlock Block;
    if (Routine != roi::awaitDelay && ensureStarted())
      Slot = ThreadSlot::reserve();
  }
  if (!Slot)
    return nextThreadCreator()(Thread, Attributes, Routine, Argument);

  // A shallow copy, which is only read and so must not be destroyed.
  pthread_attr_t Padded;
  if (Attributes) {
    Padded = *Attributes;
    padSmallStack(Padded);
  }
  Slot->Routine = Routine;
  Slot->Argument = Argument;
  int Error = nextThreadCreator()(Thread, Attributes ? &Padded : nullptr,
                                  runThread, Slot);
  if (Error != 0)
    Slot->release();
  return Error;
}

} // namespace

void watchThreads() {
  if (samplingFrequency() == 0)
    return;
  redirectThreadCreation(createThread);
  // Threads that are older than the runtime start sampling at that signal.
  requestSamples();
}

} // namespace loopreport::rt

extern "C" [[gnu::weak, gnu::visibility("default")]] int
pthread_create(pthread_t *Thread, const pthread_attr_t *Attributes,
               void *(*Routine)(void *), void *Argument) noexcept {
  return loopreport::rt::createThread(Thread, Attributes, Routine, Argument);
}

// glibc's own does not call pthread_create by that name. Its thrd_join takes
// the result from the low half of a pointer.
extern "C" [[gnu::weak, gnu::visibility("default")]] int
thrd_create(thrd_t *Thread, thrd_start_t Routine, void *Argument) {
  auto *AsPosix = reinterpret_cast<void *(*)(void *)>(
      reinterpret_cast<void (*)()>(Routine));
  int Error = pthread_create(Thread, nullptr, AsPosix, Argument);
  if (Error == 0)
    return thrd_success;
  return Error == ENOMEM ? thrd_nomem : thrd_error;
}
