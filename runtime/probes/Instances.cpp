//===- Instances.cpp - Recording each entry of a loop ---------------------===//

#include "runtime/probes/Instances.h"

#include "runtime/ProbeFormat.h"
#include "runtime/Runtime.h"
#include "runtime/Threads.h"
#include "runtime/probes/Stopwatch.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Text.h"

#include <algorithm>
#include <cstdarg>
#include <optional>
#include <span>
#include <utility>

using namespace loopreport::format;

namespace loopreport::rt::probes {
namespace {

/// A thread times its first entries, and then one in so many, at random.
constexpr uint64_t AlwaysTimed = 256;
constexpr uint64_t TimedOneIn = 16;
constexpr uint32_t MaxRecords = 1 << 14;

struct ThreadState {
  InstancesRecord *Record;
  /// Record is valid only while this equals the current generation.
  uint64_t Generation;
  uint64_t Entries;
  uint64_t Random;
};
static_assert(sizeof(ThreadState) == InstancesStateWords * sizeof(uint64_t));

/// A reading of a thread's tick counter and, just before, of its CPU clock.
struct Checkpoint {
  uint64_t Ticks;
  uint64_t CpuNs;
  /// The ticks of the latest one that came after a wait for a core.
  uint64_t AfterWaitTicks;
};
[[gnu::tls_model("initial-exec")]] thread_local Checkpoint Latest;

/// The CPU clock takes a system call, so it is read about once in this many
/// cycles: a quarter of a millisecond, which is less than a time slice.
constexpr uint64_t CheckpointCycles = 750'000;

/// Sets a new checkpoint if one is due. Returns the CPU time since the one
/// before, or 0.
uint64_t checkClocks(uint64_t NowTicks) {
  if (cyclesIn(NowTicks - Latest.Ticks) < CheckpointCycles)
    return 0;
  uint64_t NowNs = readClock(CLOCK_THREAD_CPUTIME_ID);
  uint64_t CpuNs = NowNs - std::exchange(Latest.CpuNs, NowNs);
  uint64_t Ticks = NowTicks - Latest.Ticks;
  Latest.Ticks = machine::orderedTicks();
  if (cyclesOnCpu(Ticks, CpuNs) < cyclesIn(Ticks))
    Latest.AfterWaitTicks = NowTicks;
  return CpuNs;
}

/// The cycles that the thread ran in an entry; nothing if they are unknown.
std::optional<uint64_t> cyclesOfEntry(uint64_t Began, uint64_t Ended) {
  uint64_t Cycles = cyclesIn(Ended - Began);
  if (Cycles < CheckpointCycles)
    return Cycles;
  uint64_t From = Latest.Ticks;
  uint64_t CpuNs = checkClocks(Ended);
  if (Latest.AfterWaitTicks <= Began)
    return Cycles;
  // A probe in a function that the loop calls has moved the checkpoint.
  if (From > Began)
    return std::nullopt;
  // What is left of a short entry is mostly the cost of switching threads.
  uint64_t Ran = cyclesOnCpu(Ended - From, CpuNs);
  uint64_t Before = cyclesIn(Began - From);
  if (Ran < Before + CheckpointCycles)
    return std::nullopt;
  return Ran - Before;
}

struct KnownRecord {
  const ThreadSlot *Slot;
  /// A library that is loaded again, or another at its address, has other ones.
  uint64_t FactsSum;
  uint64_t Generation;
  std::atomic<InstancesRecord *> Record;
};

KnownRecord Known[MaxRecords];
std::atomic<uint32_t> KnownCount;
std::atomic<uint64_t> Generation = 1;

std::span<KnownRecord> knownRecords() {
  return {Known, std::min<uint32_t>(KnownCount, MaxRecords)};
}

StreamRecord *streamsOf(InstancesRecord &Record) {
  return reinterpret_cast<StreamRecord *>(&Record + 1);
}

/// Null if there is no room.
InstancesRecord *findRecord(const InstancesSite &Site) {
  SignalBlock Block;
  const ThreadSlot *Slot = ensureStarted() ? ThreadSlot::current() : nullptr;
  if (!Slot)
    return nullptr;
  uint64_t Sum = checksum(0, Site.Facts, Site.FactsSize);
  for (const KnownRecord &KnownRecord : knownRecords())
    if (KnownRecord.Record && KnownRecord.Slot == Slot &&
        KnownRecord.FactsSum == Sum && KnownRecord.Generation == Generation)
      return KnownRecord.Record;

  uint32_t Index = KnownCount++;
  auto *Record = static_cast<InstancesRecord *>(
      Index < MaxRecords
          ? storage::allocate(sizeof(InstancesRecord) +
                              Site.Streams * sizeof(StreamRecord) +
                              Site.FactsSize)
          : nullptr);
  if (!Record)
    return nullptr;
  Record->Streams = Site.Streams;
  copyBytes(streamsOf(*Record) + Site.Streams, Site.Facts, Site.FactsSize);
  storage::publish(Record, ChunkKind::Instances);
  Known[Index].Slot = Slot;
  Known[Index].FactsSum = Sum;
  Known[Index].Generation = Generation;
  Known[Index].Record = Record;
  return Record;
}

void addStream(StreamRecord &To, uint64_t Start, int64_t Step, uint64_t Trips) {
  To.Alignments[std::countr_zero(Start | 1U << LineBits)] += Trips;
  for (auto &Known : To.Steps)
    if (Known.Trips == 0 || Known.Bytes == Step) {
      Known.Bytes = Step;
      Known.Trips += Trips;
      return;
    }
}

} // namespace

void restartInstances(bool InChild) {
  ++Generation;
  for (KnownRecord &KnownRecord : knownRecords())
    if (InstancesRecord *Old = KnownRecord.Record.exchange(nullptr);
        Old && !InChild)
      Old->Void = 1;
  if (InChild)
    KnownCount = 0;
}

extern "C" [[gnu::visibility("default")]] uint64_t
loopreport_enter_v1(ThreadState *State) {
  State->Random = State->Random * 6364136223846793005U + 1442695040888963407U;
  bool Timed = ++State->Entries <= AlwaysTimed ||
               State->Random < UINT64_MAX / TimedOneIn;
  if (!Timed)
    return 0;
  calibrateStopwatch();
  checkClocks(machine::orderedTicks());
  return machine::orderedTicks();
}

extern "C" [[gnu::visibility("default")]] void
loopreport_leave_v1(const InstancesSite *Site, ThreadState *State,
                    uint64_t Began, uint64_t Trips, ...) {
  std::optional<uint64_t> Cycles;
  if (Began > LastPause)
    Cycles = cyclesOfEntry(Began, machine::orderedTicks());
  if (!roi::isOpen())
    return;
  if (State->Generation != Generation) {
    State->Generation = Generation;
    State->Record = findRecord(*Site);
  }
  InstancesRecord *Record = State->Record;
  if (!Record || Trips == 0)
    return;

  TripBucket &Bucket = Record->Buckets[std::min<size_t>(
      std::bit_width(Trips) - 1, std::size(Record->Buckets) - 1)];
  Bucket.Least = Bucket.Entries++ ? std::min(Bucket.Least, Trips) : Trips;
  Bucket.Most = std::max(Bucket.Most, Trips);
  Bucket.Trips += Trips;
  if (Cycles) {
    uint64_t Weight = State->Entries <= AlwaysTimed ? 1 : TimedOneIn;
    Bucket.TimedTrips += Weight * Trips;
    Bucket.TimedCycles += Weight * *Cycles;
    Record->Paces[paceBucket(*Cycles * PaceScale / Trips)] += Weight;
  }

  va_list Values;
  va_start(Values, Trips);
  for (StreamRecord &Stream : std::span(streamsOf(*Record), Site->Streams)) {
    uint64_t Start = va_arg(Values, uint64_t);
    addStream(Stream, Start, va_arg(Values, int64_t), Trips);
  }
  va_end(Values);
}

} // namespace loopreport::rt::probes
