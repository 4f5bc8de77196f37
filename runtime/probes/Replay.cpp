//===- Replay.cpp - Recording stretches of a loop to replay ---------------===//

#include "runtime/probes/Replay.h"

#include "runtime/RegionOfInterest.h"
#include "runtime/Runtime.h"
#include "runtime/probes/Child.h"
#include "runtime/probes/Stopwatch.h"
#include "runtime/store/Storage.h"
#include "runtime/support/Text.h"

#include <algorithm>

using namespace loopreport::format;

namespace loopreport::rt::probes {
namespace {

/// A stretch has as many iterations as came before it, within these bounds.
constexpr uint64_t LeastIterations = 1 << 15;
constexpr uint64_t MostIterations = 1 << 24;
constexpr uint64_t Spacing = 8;
/// It ends sooner if it takes over about a second.
constexpr uint64_t MostTicks = uint64_t{3} << 30;
/// Between stretches, a thread calls the runtime once in this many trips.
constexpr int64_t Pause = 1 << 12;

std::atomic<uint64_t> Generation;

class Stretch {
public:
  /// Null if there is no memory or no profile.
  static Stretch *of(ReplaySite &Site);

  void arrive(const ReplaySite &Site, int64_t &Due, const void *Entry,
              uint64_t Trips);

private:
  void record(const ReplaySite &Site, int64_t &Due, const void *Entry,
              uint64_t Trips);
  void replay(const ReplaySite &Site);

  uint64_t MadeIn;
  ReplayRecord *Stored;
  /// Iterations so far, and at the start of the next stretch.
  std::atomic<uint64_t> Seen;
  std::atomic<uint64_t> NextAt;
  /// The Due of the thread that is recording.
  std::atomic<int64_t *> Owner;
  /// Guards the rest. Nobody waits for it.
  std::atomic<bool> Busy;
  uint64_t BeganTicks;
  uint64_t Wanted;
  uint64_t RecordedEntries;
  uint64_t RecordedTrips;
  char Entries[16 << 20];
};

Stretch *Stretch::of(ReplaySite &Site) {
  std::atomic_ref State(Site.State);
  void *Known = State.load();
  if (Known && static_cast<Stretch *>(Known)->MadeIn == Generation)
    return static_cast<Stretch *>(Known);

  SignalBlock Block;
  Stretch *Created = ensureStarted() ? mapZeroed<Stretch>() : nullptr;
  if (!Created)
    return nullptr;
  Created->MadeIn = Generation;
  Created->Busy = true;
  if (!State.compare_exchange_strong(Known, Created)) {
    unmap(Created);
    return static_cast<Stretch *>(Known);
  }
  Created->Stored = static_cast<ReplayRecord *>(
      storage::allocate(sizeof(ReplayRecord) + Site.FactsSize));
  if (Created->Stored) {
    copyBytes(Created->Stored + 1, Site.Facts, Site.FactsSize);
    storage::publish(Created->Stored, ChunkKind::Replay);
    Created->Busy = false;
  }
  return Created;
}

void Stretch::arrive(const ReplaySite &Site, int64_t &Due, const void *Entry,
                     uint64_t Trips) {
  Seen += (Owner == &Due ? Trips : Due + Pause) * Site.IterationsPerTrip;
  Due = -Pause;
  if (Seen < NextAt || !roi::isOpen() || Busy.exchange(true))
    return;
  record(Site, Due, Entry, Trips);
  Busy = false;
}

void Stretch::record(const ReplaySite &Site, int64_t &Due, const void *Entry,
                     uint64_t Trips) {
  uint64_t Now = machine::orderedTicks();
  if (Owner != &Due) {
    // Its owner may have ended.
    if (Owner && Now - BeganTicks < 2 * MostTicks)
      return;
    Owner = &Due;
    BeganTicks = Now;
    Wanted = std::clamp<uint64_t>(NextAt, LeastIterations, MostIterations);
    RecordedEntries = RecordedTrips = 0;
  }
  LastPause = Now;
  copyBytes(Entries + RecordedEntries++ * Site.EntrySize, Entry,
            Site.EntrySize);
  RecordedTrips += Trips;
  if (RecordedTrips * Site.IterationsPerTrip < Wanted &&
      (RecordedEntries + 1) * Site.EntrySize <= sizeof(Entries) &&
      Now - BeganTicks < MostTicks) {
    Due = 0;
    return;
  }
  replay(Site);
  NextAt = Spacing * std::max<uint64_t>(NextAt, LeastIterations);
  // One long entry may have passed several marks.
  while (NextAt < Seen)
    NextAt = NextAt * Spacing;
  Owner = nullptr;
}

void Stretch::replay(const ReplaySite &Site) {
  SignalBlock Block;
  if (!storage::isOpen())
    return;
  ReplayRecord Result = {};
  Result.Entries = RecordedEntries;
  Result.Trips = RecordedTrips;
  timeVariants(Site, Entries, Result);
  if (Result.Outcome == ReplayOutcome::Timed ||
      Stored->Outcome != ReplayOutcome::Timed)
    copyBytes(Stored, &Result, sizeof(Result));
}

} // namespace

void restartReplaysInChild() { ++Generation; }

extern "C" [[gnu::visibility("default")]] void
loopreport_replay_v1(ReplaySite *Site, int64_t *Due, const void *Entry,
                     uint64_t Trips) {
  Stretch *Own = Stretch::of(*Site);
  if (Own && Site->Variants[0])
    Own->arrive(*Site, *Due, Entry, Trips);
  else
    *Due = INT64_MIN;
}

} // namespace loopreport::rt::probes
