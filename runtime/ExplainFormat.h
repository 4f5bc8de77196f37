//===- ExplainFormat.h - What `run --explain` exchanges ---------*- C++ -*-===//
//
// Under `run --explain`, an examiner process listens on a local socket. Now and
// then the program pauses in its sample handler, and the examiner traces a copy
// of it. The result is a Trace chunk, which the runtime stores in the profile.
//
//     runtime                                       examiner
//     Request{Attach}                          ──▶
//                                              ◀──  the ExaminerState's memory
//     Request{Lead}, and /proc/self/mem        ──▶
//     Request{Follow}, from each other thread  ──▶
//                                              ◀──  a size, then the chunk
//                                              ◀──  end of file: go on
//
// The records are a stored format. They hold addresses and statistics, and
// none of the program's data.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EXPLAINFORMAT_H
#define LOOPREPORT_RUNTIME_EXPLAINFORMAT_H

#include <atomic>
#include <cstdint>

namespace loopreport::format {

//===----------------------------------------------------------------------===//
// In a profile
//===----------------------------------------------------------------------===//

/// L1, L2, L3 and DRAM, as indices.
inline constexpr unsigned MemoryLevels = 4;
inline constexpr unsigned Dram = MemoryLevels - 1;

/// The conditions under which the traced stretch of the program is run again at
/// full speed and timed. Each but the first takes one possible cause away.
enum class Experiment : uint8_t { Plain, NoSubnormals, HugePages, OneCpu };
inline constexpr unsigned Experiments = 4;

/// The examiner sends an address in memory. The runtime turns it into an
/// address of the module's file; Module stays NoModule if there is none.
struct ModuleAddress {
  uint64_t Address;
  uint32_t Module;
  uint32_t Reserved;
};

/// Followed by its TracedInstructions, and then its TracedAccesses.
struct TraceRecord {
  uint32_t Instructions;
  uint32_t Accesses;
  /// The threads that were traced together.
  uint32_t Threads;
  /// The time of all the run's samples before it.
  uint32_t SampledMs;
  /// The simulated caches; 0 for a level that the machine lacks.
  uint64_t CacheBytes[Dram];
  /// What each level gives a thread while all paused threads read from it; 0
  /// if the trace did not need it. Other work may hold part of L3, so that is
  /// measured on as much data as the trace touched.
  uint64_t BytesPerSecond[MemoryLevels];
  /// The lead thread's time in each Experiment; 0 if it was not made.
  uint64_t ReplayNs[Experiments];
  /// How many samples found where that time went.
  uint32_t ReplaySamples[Experiments];
};

struct TracedInstruction {
  ModuleAddress At;
  /// By all threads.
  uint64_t Executions;
  /// By the lead thread, in the part of the trace that the experiments time.
  uint64_t ReplayedExecutions;
  /// By the simulated branch predictor.
  uint64_t Mispredictions;
  uint32_t ReplaySamples[Experiments];
};

/// The registers of a HyperLogLog sketch.
inline constexpr unsigned SketchRegisters = 256;

/// An unrolled vector loop steps at most this far along a row.
inline constexpr int64_t LongestRowStep = 512;

/// One memory operand of an instruction. A gather makes an access for each
/// lane, and a string instruction one for each line.
struct TracedAccess {
  enum Flag : uint32_t {
    Loads = 1,
    Stores = 2,
    Prefetches = 4,
    /// Its data lies in huge pages, or on a stack.
    HugePages = 8,
    Stack = 16,
    /// It was still reaching lines that the trace had not seen when that ended.
    Unfinished = 32,
    Atomic = 64,
  };

  ModuleAddress At;
  /// Lowest again, which names the array if that is a global variable.
  ModuleAddress Data;
  /// The last store that a BlockedLoad had to wait for.
  ModuleAddress BlockingStore;
  uint32_t Flags;
  uint32_t Bytes;
  /// The first byte that it touched, and the one after the last.
  uint64_t Lowest;
  uint64_t Highest;
  uint64_t Count;
  /// The most common distance from one access to the next, and how many had it.
  int64_t Step;
  uint64_t Steps;
  /// The accesses that had another distance, of over LongestRowStep.
  uint64_t Jumps;

  /// The lines that it brought into L1 from each level; index 0 is unused.
  uint64_t Fills[MemoryLevels];
  /// Lines that the trace had not seen, and which any level might have held.
  uint64_t ColdFills;
  /// Of those two, the ones that no hardware prefetcher could have foreseen.
  uint64_t UnforeseenFills[MemoryLevels];
  uint64_t UnforeseenColdFills;
  /// Of the Fills, those that a nearer level would have served if addresses
  /// were spread evenly over its sets.
  uint64_t ConflictFills[MemoryLevels];
  /// Of all its fills, those that were written to, and the bytes of them that
  /// were used before they left L1.
  uint64_t DirtyFills;
  uint64_t UsedBytes;
  uint64_t TlbMisses;
  /// Loads that overlap a recent store which does not hold all their bytes.
  uint64_t BlockedLoads;
  /// Accesses to a line that another thread is using too, one of the two to
  /// write: other bytes of it, and the same bytes.
  uint64_t FalselyShared;
  uint64_t TrulyShared;
  /// Of the lines that it touched; see addToSketch().
  uint8_t Sketch[SketchRegisters];
};

static_assert(sizeof(TraceRecord) == 120 && sizeof(TracedInstruction) == 56 &&
                  sizeof(TracedAccess) == 520,
              "released layouts never change");

/// The finalizer of SplitMix64.
inline uint64_t mixBits(uint64_t Value) {
  Value = (Value ^ (Value >> 30)) * 0xbf58476d1ce4e5b9;
  Value = (Value ^ (Value >> 27)) * 0x94d049bb133111eb;
  return Value ^ (Value >> 31);
}

/// The low bits of a line's hash choose a register, which keeps the highest
/// position of the first set bit.
inline void addToSketch(uint8_t *Sketch, uint64_t Line) {
  uint64_t Hash = mixBits(Line);
  auto Rank = static_cast<uint8_t>(__builtin_clzll(Hash | 1) + 1);
  if (uint8_t &Register = Sketch[Hash % SketchRegisters]; Register < Rank)
    Register = Rank;
}

//===----------------------------------------------------------------------===//
// Between the runtime and the examiner
//===----------------------------------------------------------------------===//

/// Holds the name of the examiner's socket, in the abstract namespace.
inline constexpr char ExaminerVariable[] = "LOOPREPORT_EXAMINER";

struct ExaminerRequest {
  enum class Kind : uint32_t { Attach, Lead, Follow };

  Kind Asks;
  uint32_t Cpu;
  /// Where the thread's signal context lies, and its thread-local storage.
  uint64_t Context;
  uint64_t ThreadPointer;
};

/// Memory that the examiner shares with every process of the run.
struct ExaminerState {
  enum class Phase : uint32_t { Running, Paused, Ended };
  static constexpr uint32_t CodeBuckets = 1 << 16;

  /// Where the code at an address of a module's file is in Traced.
  static uint32_t bucketOf(uint64_t Address) {
    return mixBits(Address / 16) % CodeBuckets;
  }

  /// The wall time of all pauses up to \p NowNs. A race with endPause() can
  /// only count a pause twice. That makes a wall time too short for a moment,
  /// and the profile keeps the longest.
  uint64_t pausedNsAt(uint64_t NowNs) const {
    uint64_t SinceNs = PausedSinceNs;
    return PausedNs + (SinceNs && NowNs > SinceNs ? NowNs - SinceNs : 0);
  }
  void endPause(uint64_t NowNs) {
    PausedNs = pausedNsAt(NowNs);
    PausedSinceNs = 0;
  }

  std::atomic<Phase> Now;
  /// Whether some of the program's code has the plugin's counters.
  std::atomic<bool> IsCounted;
  /// The time of all samples, and of those in code that is not Traced since the
  /// last pause. The sample that takes the latter past PauseAtNs leads a pause.
  std::atomic<uint64_t> SampledNs;
  std::atomic<uint64_t> UntracedNs;
  std::atomic<uint64_t> PauseAtNs;
  /// The wall time of the pauses that have ended, and when the current one
  /// began by the monotonic clock, or 0.
  std::atomic<uint64_t> PausedNs;
  std::atomic<uint64_t> PausedSinceNs;
  std::atomic<bool> Traced[CodeBuckets];
};

} // namespace loopreport::format

#endif // LOOPREPORT_RUNTIME_EXPLAINFORMAT_H
