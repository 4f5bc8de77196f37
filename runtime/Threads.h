//===- Threads.h - Each thread's counters, samples and clock ----*- C++ -*-===//
//
// A thread holds a slot from when the runtime first sees it until the kernel
// says that it is gone, so that code in its last destructor still counts. The
// next thread then adds to the same slot. Signals must be blocked throughout.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_THREADS_H
#define LOOPREPORT_RUNTIME_THREADS_H

#include "runtime/RegionOfInterest.h"
#include "runtime/events/ThreadEvents.h"
#include "runtime/sampling/Sampler.h"
#include "runtime/sampling/Schedule.h"

namespace loopreport::rt {

class ThreadSlot {
public:
  /// Sets up what all threads share. Comes before everything else here.
  static void initialize();

  /// The calling thread's slot, which it is given if it has none; or null.
  static ThreadSlot *current();

  /// A slot for a thread that is about to be created; or null.
  static ThreadSlot *reserve();

  /// Brings the CPU time of every live thread up to date.
  static void updateClocks();

  /// Has the calling thread count PAPI's events. Not for signal handlers.
  static void startOwnEvents();

  /// Brings the calling thread's events up to date. The caller must hold
  /// roi::lock().
  static void readOwnEvents();
  /// Like readOwnEvents(), but drops the events since the last reading, which
  /// are the runtime's own work.
  static void skipOwnEvents();

  /// Adjusts the offsets of every slot as the region of interest opens or
  /// closes. The caller must hold roi::lock() exclusively.
  static void applyToAll(const roi::Transition &Change);

  /// In a forked child, drops the other threads' slots and gives the calling
  /// thread empty storage at the addresses that it had.
  static bool moveToChild();

  /// Makes a reserved slot the calling thread's, and starts sampling.
  void enter();

  /// Gives back a reserved slot whose thread was not created.
  void release() { State = Use::Free; }

  /// This slot's copy of a module's counters section; or null.
  char *counters(uint32_t Module, size_t Size);

  /// What the thread that a slot is reserved for is to run.
  void *(*Routine)(void *);
  void *Argument;

private:
  enum class Use : uint8_t {
    Reserved,
    Free,
    /// The thread will say when it is ending.
    Running,
    /// The thread may end, or may have ended, without telling the runtime.
    MayEnd,
  };

  struct Block {
    uint32_t Module;
    uint32_t Size;
    format::CountersRecord *Record;
    /// Followed by the counters' offsets; null until the region of interest
    /// first opens or closes.
    format::CountersRecord *Offsets;
  };

  static constexpr uint32_t MaxBlocks = 4096;

  static void onSample(Trigger Cause, const ucontext_t &Context);
  static void onSignalMove();
  static void onThreadExit(void *Slot);

  /// Tries a few slots from \p Cursor on, and moves it past them.
  static ThreadSlot *reuseFrom(ThreadSlot *&Cursor);
  bool tryReuse();
  bool createRecord();
  void publishBlock(const Block &New) const;
  void startLife(Use NewState);
  void recordClock(uint64_t NowNs);
  events::Progress progress(uint64_t NowNs) const;
  void sample(Trigger Cause, const ucontext_t &Context);
  void apply(const roi::Transition &Change);
  void applyToBlock(Block &Block, const roi::Transition &Change) const;

  ThreadSlot *Next;
  std::atomic<Use> State;
  std::atomic<long> Tid;
  uint32_t Id;
  std::atomic<uint32_t> BlockCount;
  format::ThreadRecord *Record;
  /// Adding this to the thread's clock gives the CPU time of all the threads
  /// that have had the slot.
  uint64_t ClockOffsetNs;
  uint64_t NextUpdateNs;
  /// The offsets for the region of interest, and their copy in the file once
  /// there is one.
  format::ThreadRoiRecord Offsets;
  format::ThreadRoiRecord *StoredOffsets;
  /// The slot's time in the region of interest at its last sample.
  uint64_t SampledInsideNs;
  events::ThreadEvents Events;
  Schedule Whereabouts;
  Sampler Samples;
  /// In order of address.
  Block Blocks[MaxBlocks];
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_THREADS_H
