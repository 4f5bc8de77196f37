//===- ProbeFormat.h - The layouts of an opt-in build -----------*- C++ -*-===//
//
// A probe watches one loop. That of its instances is told of every entry. That
// of a replay records a stretch of entries, and times variants of the loop on
// them in a child process.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_PROBEFORMAT_H
#define LOOPREPORT_RUNTIME_PROBEFORMAT_H

#include <bit>
#include <cstdint>

namespace loopreport::format {

//===----------------------------------------------------------------------===//
// Instances
//===----------------------------------------------------------------------===//

inline constexpr uint32_t MaxProbedStreams = 32;

struct InstancesSite {
  /// A facts::Probe, as JSON.
  const char *Facts;
  uint64_t FactsSize;
  uint64_t Streams;
};

/// The size of the zeroed words that a site has in each thread.
inline constexpr uint32_t InstancesStateWords = 4;

/// Called before and after each entry. Ticks is what the first returned, and
/// the start and the step of each stream follow Trips.
///
///   uint64_t loopreport_enter_v1(void *State);
///   void loopreport_leave_v1(const InstancesSite *, void *State,
///                            uint64_t Ticks, uint64_t Trips, ...);
inline constexpr char EnterFunction[] = "loopreport_enter_v1";
inline constexpr char LeaveFunction[] = "loopreport_leave_v1";

/// The entries with from 2^N up to 2^(N+1) - 1 trips.
struct TripBucket {
  uint64_t Entries;
  uint64_t Trips;
  uint64_t Least;
  uint64_t Most;
  /// The trips of the entries that were timed.
  uint64_t TimedTrips;
  uint64_t TimedCycles;
};

/// A pace is cycles per trip, in units of 1 / PaceScale.
inline constexpr uint64_t PaceScale = 1024;
/// Each doubling of the pace has 2^PaceBits buckets of equal width.
inline constexpr unsigned PaceBits = 4;
inline constexpr unsigned PaceBuckets = 48 << PaceBits;

constexpr unsigned paceBucket(uint64_t Pace) {
  unsigned Shift = std::bit_width(Pace >> (PaceBits + 1));
  uint64_t Bucket = (uint64_t{Shift} << PaceBits) + (Pace >> Shift);
  return Bucket < PaceBuckets ? Bucket : PaceBuckets - 1;
}

/// The least pace that falls in Bucket.
constexpr uint64_t leastPace(unsigned Bucket) {
  unsigned Shift = Bucket >> PaceBits ? (Bucket >> PaceBits) - 1 : 0;
  return uint64_t{Bucket - (Shift << PaceBits)} << Shift;
}

/// One site in one thread. Followed by its StreamRecords, then by its facts.
struct InstancesRecord {
  uint32_t Streams;
  /// Nonzero if it is of a time before the region of interest.
  uint32_t Void;
  TripBucket Buckets[48];
  /// Entries, estimated from those that were timed.
  uint64_t Paces[PaceBuckets];
};

/// The size of a cache line, as every part of the project takes it to be.
inline constexpr unsigned LineBits = 6;
inline constexpr uint32_t CacheLineBytes = 1 << LineBits;

/// All its counts are of trips.
struct StreamRecord {
  /// The first steps that were seen.
  struct {
    int64_t Bytes;
    uint64_t Trips;
  } Steps[4];
  /// By the number of zero bits that the first address ends in, up to LineBits.
  uint64_t Alignments[LineBits + 1];
};

//===----------------------------------------------------------------------===//
// Replays
//===----------------------------------------------------------------------===//

enum class Variant : uint8_t {
  /// The loop itself, which also keeps what it loads and stores in Slots.
  Capture,
  Original,
  /// Each access goes to its slot.
  InL1,
  ArithmeticOnly,
  AccessesOnly,
  /// InL1, and no trip waits for an earlier one.
  Unchained,
  /// InL1, with a multiply for each divide or square root.
  Undivided,
};
inline constexpr unsigned NumVariants = 7;
inline constexpr uint64_t SlotsSize = 16 << 10;

/// Runs a variant once for each of one or more recorded entries.
using VariantFunction = void(const void *Entries, uint64_t Count, void *Slots);

struct ReplaySite {
  const char *Facts;
  uint64_t FactsSize;
  /// The size of the values that an entry starts with.
  uint64_t EntrySize;
  uint64_t IterationsPerTrip;
  /// Null where the loop has no such variant; all null if it is refused.
  VariantFunction *Variants[NumVariants];
  /// The runtime's own.
  void *State;
};

/// Each entry adds its trips to Due, a word of its site and thread, and calls
/// this unless that is then negative.
///
///   void loopreport_replay_v1(ReplaySite *, int64_t *Due, const void *Entry,
///                             uint64_t Trips);
inline constexpr char ReplayFunction[] = "loopreport_replay_v1";

enum class ReplayOutcome : uint32_t {
  /// The plugin refused it, or it has not run for long enough.
  NotTried,
  Timed,
  NoChild,
  Unprotected,
  WritesShared,
  Crashed,
  TookTooLong,
};

/// The latest replay of one site that was timed. Followed by the site's facts.
struct ReplayRecord {
  ReplayOutcome Outcome;
  uint32_t Reserved;
  uint64_t Entries;
  uint64_t Trips;
  /// The cycles of the fastest run of each variant; 0 where there is none.
  uint64_t Cycles[NumVariants];
};

static_assert(sizeof(InstancesRecord) == 8456 && sizeof(StreamRecord) == 120 &&
                  sizeof(ReplayRecord) == 80,
              "released layouts never change");

} // namespace loopreport::format

#endif // LOOPREPORT_RUNTIME_PROBEFORMAT_H
