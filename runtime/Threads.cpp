//===- Threads.cpp - Each thread's counters, samples and clock ------------===//

#include "runtime/Threads.h"
#include "runtime/events/Selection.h"
#include "runtime/sampling/Pause.h"
#include "runtime/sampling/SampleSignal.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"

#include <algorithm>
#include <pthread.h>
#include <utility>

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

/// How stale the process's times may be when it is killed, in CPU time.
constexpr uint64_t UpdateIntervalNs = 20 * NsPerMs;

/// glibc keeps the values of this many keys in the thread itself. Setting a
/// later one may allocate.
constexpr pthread_key_t InlineKeys = 32;

/// A new thread tries this many of the newest slots, and as many of the older
/// ones, so that its start does not cost more the more threads there are.
constexpr unsigned MostSlotsTried = 64;

std::atomic<ThreadSlot *> Slots;
/// Where the last search of the older slots stopped.
std::atomic<ThreadSlot *> NextToTry;
std::atomic<uint32_t> LastId;
pthread_key_t ExitKey;
bool HasExitKey;

/// The other models of thread-local storage may allocate on first use.
[[gnu::tls_model("initial-exec")]] thread_local ThreadSlot *Current;

} // namespace

void ThreadSlot::initialize() {
  HasExitKey = pthread_key_create(&ExitKey, onThreadExit) == 0;
  if (samplingFrequency() != 0)
    installSampleHandler(onSample, onSignalMove);
}

bool ThreadSlot::tryReuse() {
  Use Seen = State;
  if ((Seen != Use::Free && Seen != Use::MayEnd) ||
      !State.compare_exchange_strong(Seen, Use::Reserved))
    return false;
  // Holding the slot keeps Tid from changing while the kernel is asked.
  if (Seen == Use::MayEnd &&
      sys(SYS_tgkill, sys(SYS_getpid), Tid.load(), 0) != -ESRCH) {
    State = Use::MayEnd;
    return false;
  }
  Samples.stop();
  Tid = 0;
  return true;
}

bool ThreadSlot::createRecord() {
  Record = static_cast<ThreadRecord *>(storage::allocate(sizeof(ThreadRecord)));
  if (!Record)
    return false;
  Record->Id = Id;
  storage::publish(Record, ChunkKind::Thread);
  Whereabouts.create(Id);
  return true;
}

ThreadSlot *ThreadSlot::reuseFrom(ThreadSlot *&Cursor) {
  for (unsigned Tried = 0; Cursor && Tried < MostSlotsTried; ++Tried)
    if (ThreadSlot *Slot = std::exchange(Cursor, Cursor->Next);
        Slot->tryReuse())
      return Slot;
  return nullptr;
}

ThreadSlot *ThreadSlot::reserve() {
  if (!storage::isOpen())
    return nullptr;
  ThreadSlot *Cursor = Slots;
  if (ThreadSlot *Reused = reuseFrom(Cursor))
    return Reused;
  if (ThreadSlot *Older = NextToTry; Cursor && Older)
    Cursor = Older;
  ThreadSlot *Reused = reuseFrom(Cursor);
  NextToTry = Cursor;
  if (Reused)
    return Reused;

  auto *Slot = mapZeroed<ThreadSlot>();
  if (!Slot)
    return nullptr;
  Slot->Id = ++LastId;
  if (!Slot->createRecord()) {
    unmap(Slot);
    return nullptr;
  }
  Slot->Next = Slots;
  while (!Slots.compare_exchange_weak(Slot->Next, Slot)) {
  }
  return Slot;
}

void ThreadSlot::startLife(Use NewState) {
  uint64_t NowNs = readClock(CLOCK_THREAD_CPUTIME_ID);
  ClockOffsetNs = Record->CpuNs - NowNs;
  NextUpdateNs = 0;
  Tid = sys(SYS_gettid);
  if (Record->Lives++ == 0)
    Record->Tid = Tid;
  Current = this;
  State = NewState;
  Whereabouts.startLife();
  Events.startLife();
  Samples.start(Tid, NowNs, *Record);
}

void ThreadSlot::enter() {
  // A signal handler may have run instrumented code in this thread already.
  if (Current) {
    release();
    startOwnEvents();
    return;
  }
  startLife(HasExitKey ? Use::Running : Use::MayEnd);
  if (HasExitKey && pthread_setspecific(ExitKey, this) != 0)
    State = Use::MayEnd;
  startOwnEvents();
}

ThreadSlot *ThreadSlot::current() {
  if (Current)
    return Current;
  ThreadSlot *Slot = reserve();
  if (!Slot)
    return nullptr;
  // The caller may be a signal handler, or the thread's last destructor.
  Slot->startLife(Use::MayEnd);
  if (HasExitKey && ExitKey < InlineKeys)
    pthread_setspecific(ExitKey, Slot);
  return Slot;
}

void ThreadSlot::recordClock(uint64_t NowNs) {
  if (NowNs == 0)
    storage::loseTimes();
  else
    raiseTo(Record->CpuNs, NowNs + ClockOffsetNs);
}

void ThreadSlot::onSample(Trigger Cause, const ucontext_t &Context) {
  ThreadSlot *Slot = Current;
  if (!Slot) {
    // A thread that is older than the runtime is sampled from here on.
    current();
    return;
  }
  Slot->Samples.followSignal();
  // While the region opens or closes, the time is left to the next sample.
  if (!roi::lock().tryLockShared())
    return;
  uint64_t BeforeNs = Slot->Samples.chargedNs();
  Slot->sample(Cause, Context);
  roi::lock().unlockShared();
  pauseIfAsked(Context, Slot->Samples.chargedNs() - BeforeNs);
}

void ThreadSlot::onSignalMove() {
  if (ThreadSlot *Slot = Current)
    Slot->Samples.followSignal();
}

events::Progress ThreadSlot::progress(uint64_t NowNs) const {
  uint64_t WholeNs = NowNs + ClockOffsetNs;
  return {WholeNs, Offsets.CpuNs + (roi::isOpen() ? WholeNs : 0)};
}

void ThreadSlot::sample(Trigger Cause, const ucontext_t &Context) {
  uint64_t NowNs = readClock(CLOCK_THREAD_CPUTIME_ID);
  recordClock(NowNs);
  if (NowNs == 0)
    return;
  if (NowNs >= NextUpdateNs) {
    NextUpdateNs = NowNs + UpdateIntervalNs;
    storage::updateTimes();
  }
  events::Progress Now = progress(NowNs);
  Events.read(Now, /*MayWait=*/false);
  if (!roi::isOpen())
    return;

  Whereabouts.look();
  auto NewNs = static_cast<int64_t>(Now.InsideNs - SampledInsideNs);
  SampledInsideNs = Now.InsideNs;
  uint32_t Node = Samples.sample(Cause, Context, NowNs,
                                 std::max<int64_t>(NewNs, 0), *Record);
  if (Node == Sampler::Deferred || !Events.isCounting())
    return;
  if (Node != Sampler::Dropped)
    Events.charge(Node);
  // The events of the runtime's own work belong to no loop.
  Events.read(progress(readClock(CLOCK_THREAD_CPUTIME_ID)), /*MayWait=*/false);
  Events.dropPending();
}

void ThreadSlot::startOwnEvents() {
  ThreadSlot *Slot = Current;
  if (!Slot || !events::selection())
    return;
  roi::lock().lockShared();
  Slot->Events.start(Slot->Id);
  Slot->Events.begin(Slot->progress(readClock(CLOCK_THREAD_CPUTIME_ID)));
  roi::lock().unlockShared();
}

void ThreadSlot::readOwnEvents() {
  ThreadSlot *Slot = Current;
  if (Slot && Slot->Events.isCounting())
    Slot->Events.read(Slot->progress(readClock(CLOCK_THREAD_CPUTIME_ID)),
                      /*MayWait=*/true);
}

void ThreadSlot::applyToBlock(Block &Block,
                              const roi::Transition &Change) const {
  if (!Block.Offsets) {
    Block.Offsets = static_cast<CountersRecord *>(
        storage::allocate(sizeof(CountersRecord) + Block.Size));
    if (!Block.Offsets)
      return storage::loseCounts();
    *Block.Offsets = {Id, Block.Module};
    storage::publish(Block.Offsets, ChunkKind::CountersRoi);
  }
  auto *Values = reinterpret_cast<volatile uint64_t *>(Block.Record + 1);
  auto *Moved = reinterpret_cast<uint64_t *>(Block.Offsets + 1);
  for (size_t I = 0; I < Block.Size / sizeof(uint64_t); ++I)
    Change.move(Moved[I], Values[I]);
}

void ThreadSlot::apply(const roi::Transition &Change) {
  Offsets.Thread = Id;
  Change.move(Offsets.CpuNs, Record->CpuNs);
  Change.move(Offsets.AliveNs, Whereabouts.aliveNs(storage::header().WallNs));
  if (StoredOffsets)
    *StoredOffsets = Offsets;
  else
    StoredOffsets = storage::add(ChunkKind::ThreadRoi, Offsets);
  for (Block &Block : std::span(Blocks, BlockCount))
    applyToBlock(Block, Change);
  Whereabouts.lookAway();
  if (!Change.Discards)
    return;
  SampledInsideNs = Record->DroppedNs = 0;
  Samples.discard();
  Events.discard();
  Whereabouts.discardMoves();
}

void ThreadSlot::applyToAll(const roi::Transition &Change) {
  for (ThreadSlot *Slot = Slots; Slot; Slot = Slot->Next)
    Slot->apply(Change);
}

void ThreadSlot::skipOwnEvents() {
  ThreadSlot *Slot = Current;
  if (Slot && Slot->Events.isCounting())
    Slot->Events.skip(Slot->progress(readClock(CLOCK_THREAD_CPUTIME_ID)));
}

void ThreadSlot::onThreadExit(void * /*Slot*/) {
  ThreadSlot *Slot = Current;
  if (!Slot || !storage::isOpen())
    return;
  if (events::selection()) {
    SignalBlock Block;
    roi::lock().lockShared();
    readOwnEvents();
    Slot->Events.stop();
    roi::lock().unlockShared();
  }
  Slot->recordClock(readClock(CLOCK_THREAD_CPUTIME_ID));
  Slot->Whereabouts.endLife();
  Use Expected = Use::Running;
  Slot->State.compare_exchange_strong(Expected, Use::MayEnd);
}

void ThreadSlot::updateClocks() {
  for (ThreadSlot *Slot = Slots; Slot; Slot = Slot->Next) {
    long Tid = Slot->Tid;
    uint64_t NowNs = Tid != 0 ? readClock(threadClock(Tid)) : 0;
    // A thread that has ended may have left its number to a younger one.
    uint64_t TotalNs = NowNs + Slot->ClockOffsetNs;
    if (NowNs != 0 && Slot->Tid == Tid && static_cast<int64_t>(TotalNs) > 0)
      raiseTo(Slot->Record->CpuNs, TotalNs);
  }
}

void ThreadSlot::publishBlock(const Block &New) const {
  *New.Record = {Id, New.Module};
  storage::publish(New.Record, ChunkKind::Counters);
}

char *ThreadSlot::counters(uint32_t Module, size_t Size) {
  for (const Block &Old : std::span(Blocks, BlockCount))
    if (Old.Module == Module)
      return Old.Size == Size ? reinterpret_cast<char *>(Old.Record + 1)
                              : nullptr;
  if (BlockCount == MaxBlocks)
    return nullptr;
  auto *New = static_cast<CountersRecord *>(
      storage::allocate(sizeof(CountersRecord) + Size));
  if (!New)
    return nullptr;
  Blocks[BlockCount] = {Module, static_cast<uint32_t>(Size), New, nullptr};
  // Only a published block may get offsets.
  publishBlock(Blocks[BlockCount]);
  ++BlockCount;
  return reinterpret_cast<char *>(New + 1);
}

bool ThreadSlot::moveToChild() {
  ThreadSlot *Own = Current;
  NextToTry = nullptr;
  for (ThreadSlot *Slot = Slots.exchange(Own); Slot;) {
    ThreadSlot *Next = Slot->Next;
    Slot->Events.resetAfterFork();
    if (Slot != Own)
      unmap(Slot);
    Slot = Next;
  }
  if (!Own)
    return true;

  Own->Next = nullptr;
  Own->Samples.resetAfterFork();
  Own->Offsets = {};
  Own->StoredOffsets = nullptr;
  Own->SampledInsideNs = 0;
  for (const Block &Old : std::span(Own->Blocks, Own->BlockCount))
    if (!storage::reallocate(Old.Record, sizeof(CountersRecord) + Old.Size))
      return false;
  if (!Own->createRecord())
    return false;
  for (Block &Old : std::span(Own->Blocks, Own->BlockCount)) {
    Old.Offsets = nullptr;
    Own->publishBlock(Old);
  }
  Own->startLife(Use::MayEnd);
  return true;
}

} // namespace loopreport::rt
