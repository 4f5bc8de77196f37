//===- ThreadEvents.cpp - One thread's PAPI events ------------------------===//

#include "runtime/events/ThreadEvents.h"
#include "runtime/events/Selection.h"
#include "runtime/sampling/PerfEvent.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Text.h"

#include <algorithm>
#include <utility>

using namespace loopreport::format;

namespace loopreport::rt::events {
namespace {

constexpr char NoRawCounts[] =
    "the kernel does not say for how long each of PAPI's events has counted";

/// The values that follow a record.
template <typename T> int64_t *valuesAfter(T *Record) {
  return reinterpret_cast<int64_t *>(Record + 1);
}

size_t valuesInChunk(unsigned Chunk) {
  return size_t{CallTree::FirstChunkNodes << Chunk} * selection()->values();
}

void clear(int64_t *Values, size_t Count) {
  for (size_t I = 0; I < Count; ++I)
    Values[I] = 0;
}

} // namespace

bool ThreadEvents::createTotals(uint32_t Thread) {
  Totals = static_cast<EventTotalsRecord *>(storage::allocate(
      sizeof(EventTotalsRecord) + selection()->values() * sizeof(int64_t)));
  if (!Totals)
    return false;
  Totals->Thread = Thread;
  storage::publish(Totals, selection()->Timed ? ChunkKind::TimedEventTotals
                                              : ChunkKind::EventTotals);
  return true;
}

void ThreadEvents::open() {
  const Selection &Wanted = *selection();
  size_t Natives = Wanted.Natives.codes().size();
  if (!Descriptors::hasRoomFor(std::max<size_t>(Wanted.Count, Natives)))
    return threadFailed("each thread needs a descriptor for each event, and "
                        "`ulimit -n` is too low");
  Own->Held.beforeOpening();
  auto Failed = Wanted.open(Set, Own->Last);
  HasSet = true;
  // Another thread's sampler must not have a descriptor among those found.
  perfEventLock().lockExclusive();
  bool Found = Own->Held.afterOpening();
  perfEventLock().unlockExclusive();
  if (!Found)
    return threadFailed("cannot find PAPI's descriptors in /proc");
  // The thread's own events begin after that search.
  if (!Failed && Wanted.Timed &&
      (Own->Held.size() != Natives || !Own->Held.read(Own->LastRaw)))
    return threadFailed(NoRawCounts);
  if (int Code = Failed ? papi::Ok : Wanted.Papi.Read(Set, Own->Last))
    Failed = {"PAPI_read", Code};
  if (Failed)
    return threadFailed(Failed.Step, Wanted.Papi.explain(Failed.Code));
  Counting = true;
  ++Totals->Lives;
}

void ThreadEvents::start(uint32_t Thread) {
  if (!selection() || Counting)
    return;
  if (!Own)
    Own = mapZeroed<Workspace>();
  if (!Own || (!Totals && !createTotals(Thread)))
    return threadFailed("there is no room for a thread's events");
  HasSet = false;
  dropPending();
  lock().lockExclusive();
  Own->Stack.run([this] { open(); });
  lock().unlockExclusive();
}

void ThreadEvents::stop() {
  Counting = false;
  if (!HasSet)
    return;
  HasSet = false;
  // PAPI would close what are now the program's descriptors.
  if (!Own->Held.areIntact())
    return Own->Held.close();
  lock().lockExclusive();
  Own->Stack.run([this] {
    selection()->Papi.close(Set, Own->Latest);
    selection()->Papi.UnregisterThread();
  });
  Own->Held.close();
  lock().unlockExclusive();
}

void ThreadEvents::fail(const char *Problem, const char *Detail) {
  Counting = false;
  --Totals->Lives;
  threadFailed(Problem, Detail);
}

bool ThreadEvents::readFromPapi(int64_t *Changes, bool MayWait) {
  if (MayWait)
    lock().lockShared();
  else if (!lock().tryLockShared())
    return false;
  const Selection &Wanted = *selection();
  int Code = papi::Ok;
  Own->Stack.run([&] { Code = Wanted.Papi.Read(Set, Own->Latest); });
  lock().unlockShared();
  if (Code != papi::Ok) {
    fail("PAPI_read", Wanted.Papi.explain(Code));
    return false;
  }
  for (unsigned I = 0; I < Wanted.Count; ++I)
    Changes[I] = Own->Latest[I] - std::exchange(Own->Last[I], Own->Latest[I]);
  return true;
}

bool ThreadEvents::readRaw(int64_t *Changes) {
  if (!Own->Held.read(Own->LatestRaw)) {
    fail(NoRawCounts);
    return false;
  }
  selection()->Natives.subtract(Own->LatestRaw, Own->LastRaw, Changes);
  copyBytes(Own->LastRaw, Own->LatestRaw, Own->Held.size() * sizeof(RawCount));
  return true;
}

void ThreadEvents::read(Progress Now, bool MayWait) {
  if (!Counting)
    return;
  if (!Own->Held.areIntact())
    return fail("the program closed PAPI's descriptors");
  int64_t *Changes = Own->Changes;
  if (!(selection()->Timed ? readRaw(Changes) : readFromPapi(Changes, MayWait)))
    return;

  auto WholeNs = static_cast<int64_t>(Now.WholeNs - Before.WholeNs);
  int64_t InsideNs = std::max<int64_t>(Now.InsideNs - Before.InsideNs, 0);
  Before = Now;
  for (unsigned I = 0; I < selection()->values(); ++I) {
    int64_t Change = Changes[I];
    if (InsideNs < WholeNs)
      Change = static_cast<int64_t>(static_cast<double>(Change) * InsideNs /
                                    WholeNs);
    Pending[I] += Change;
    valuesAfter(Totals)[I] += Change;
  }
}

/// Null if there is no room.
int64_t *ThreadEvents::valuesOf(uint32_t Node) {
  uint32_t First = 1;
  for (unsigned Chunk = 0; Chunk < CallTree::MaxChunks; ++Chunk) {
    EventSamplesRecord *&Record = Chunks[Chunk];
    if (!Record) {
      Record = static_cast<EventSamplesRecord *>(storage::allocate(
          sizeof(EventSamplesRecord) + valuesInChunk(Chunk) * sizeof(int64_t)));
      if (!Record)
        break;
      *Record = {Totals->Thread, First};
      storage::publish(Record, selection()->Timed ? ChunkKind::TimedEventSamples
                                                  : ChunkKind::EventSamples);
    }
    uint32_t Nodes = CallTree::FirstChunkNodes << Chunk;
    if (Node - First < Nodes)
      return valuesAfter(Record) + size_t{Node - First} * selection()->values();
    First += Nodes;
  }
  return nullptr;
}

void ThreadEvents::charge(uint32_t Node) {
  if (!Counting)
    return;
  int64_t *Values = valuesOf(Node);
  if (!Values)
    return fail("there is no room for a thread's events");
  for (unsigned I = 0; I < selection()->values(); ++I)
    Values[I] += Pending[I];
}

void ThreadEvents::dropPending() { clear(Pending, MaxValues); }

void ThreadEvents::discard() {
  if (!Totals)
    return;
  Before.InsideNs = 0;
  dropPending();
  clear(valuesAfter(Totals), selection()->values());
  for (unsigned Chunk = 0; Chunk < CallTree::MaxChunks && Chunks[Chunk];
       ++Chunk)
    clear(valuesAfter(Chunks[Chunk]), valuesInChunk(Chunk));
}

void ThreadEvents::resetAfterFork() {
  if (!Own)
    return;
  Own->Held.close();
  unmap(Own);
  Own = nullptr;
  Counting = HasSet = false;
  Totals = nullptr;
  for (EventSamplesRecord *&Record : Chunks)
    Record = nullptr;
}

} // namespace loopreport::rt::events
