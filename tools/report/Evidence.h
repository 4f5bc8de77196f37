//===- Evidence.h - A loop's instances, replays and roof --------*- C++ -*-===//
//
// docs/bottlenecks.md defines the figures.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_EVIDENCE_H
#define LOOPREPORT_TOOLS_REPORT_EVIDENCE_H

#include "tools/report/Basics.h"

#include "passes/facts/Facts.h"

#include <array>

namespace loopreport::report {

/// Entries with from Least to Most iterations.
struct TripRange {
  uint64_t Least = 0;
  uint64_t Most = 0;
  uint64_t Entries = 0;
  uint64_t Iterations = 0;
  double EntriesPct = 0;
  /// Per iteration, in those that were timed.
  Figure Cycles;
};

/// One load or store, as it ran. Percentages are of its iterations.
struct SeenStream : facts::BasicProbedStream<Location> {
  /// In bytes, the commonest first. A thread keeps the first four that it sees.
  std::vector<std::pair<int64_t, double>> StepsPct;
  double UnitPct = 0;
  /// The largest power of 2, up to 64, that every first address is a multiple
  /// of.
  uint32_t Alignment = 0;
  /// The size of the vectors that move it; 0 if that is unknown or there are
  /// none.
  uint32_t VectorBytes = 0;
  /// In entries whose vectors all start on multiples of that.
  Figure AlignedPct;
};

struct Instances {
  uint64_t Entries = 0;
  uint64_t Iterations = 0;
  /// Whether those are the loop's exact counts. They are not if the optimizer
  /// took iterations out of the loop, or an entry was left by an exception.
  bool Exact = false;
  /// The shortest first.
  std::vector<TripRange> Ranges;
  /// Cycles per iteration that 10%, 50% and 90% of the entries stay under.
  /// These and those of Ranges are absent if entries are too short to time.
  std::array<Figure, 3> Cycles;
  std::vector<SeenStream> Streams;

  /// Whether all that are set at run time were always unit, and the share of
  /// vector loads that were misaligned. Absent if not enough was seen to tell.
  std::optional<bool> StridesAreUnit;
  Figure MisalignedPct;

  static constexpr double MostMisalignedPct = 10;
  bool isAligned() const {
    return MisalignedPct && *MisalignedPct <= MostMisalignedPct;
  }
};

enum class Bound : uint8_t {
  Memory,
  Latency,
  Compute,
  LoadStore,
  Balanced,
  Unclear
};
inline constexpr std::array<llvm::StringLiteral, 6> BoundNames = {
    "memory", "latency", "compute", "load-store", "balanced", "inconclusive"};

/// A stretch of a loop's entries, replayed with a part taken out.
struct Differential {
  /// Why it was not replayed; the rest is then absent.
  std::string Refusal;

  facts::VersionKind Kind = facts::VersionKind::Scalar;
  uint64_t Entries = 0;
  uint64_t Iterations = 0;
  /// Cycles per iteration. Unchained and Undivided also have their data in L1.
  Figure Original, InL1, ArithmeticOnly, AccessesOnly, Unchained, Undivided;
  /// The same version's, by the samples.
  Figure InProgram;

  Bound By = Bound::Unclear;
  /// Such as "streaming", "irregular", "chain" or "divides".
  llvm::StringRef Cause;
  /// Without that limit.
  Figure Speedup;
  /// "memory-bound: 3.1x faster with data in L1"
  std::string Verdict;
};

/// A peak in 10^9 operations a second, or a bandwidth in 10^9 bytes.
struct Ceiling {
  std::string Name;
  double Rate = 0;
};

/// What so many threads of the run's machines can do together.
struct Roofs {
  uint64_t Threads = 1;
  std::vector<Ceiling> Peaks;
  /// L1 first, and DRAM last.
  std::vector<Ceiling> Levels;
};

struct Placement {
  uint64_t Threads = 1;
  /// Whether its operations are packed integer ones, and not FLOPs.
  bool Integer = false;
  /// Operations per byte, and 10^9 of them a second. Intensity is absent for a
  /// loop that moves no data.
  Figure Intensity;
  double Rate = 0;
  /// The lowest roof that it is under, and how much of that it reaches.
  std::string Roof;
  double RoofPct = 0;
  /// The highest roof at its intensity, and that over Rate.
  std::string TopRoof;
  double Headroom = 0;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_EVIDENCE_H
