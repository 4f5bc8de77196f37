//===- Traffic.h - What traced accesses met in memory -----------*- C++ -*-===//
//
// Sums the records of some accesses, and settles what one trace cannot show
// directly: which level held the lines that it met for the first time.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_TRAFFIC_H
#define LOOPREPORT_TOOLS_REPORT_TRAFFIC_H

#include "runtime/ExplainFormat.h"
#include "runtime/ProbeFormat.h"
#include "tools/report/Basics.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <map>
#include <numeric>

namespace loopreport::report {

/// A figure for each of L1, L2, L3 and DRAM.
using ByLevel = std::array<double, format::MemoryLevels>;
inline constexpr std::array<llvm::StringLiteral, format::MemoryLevels>
    LevelNames = {"L1", "L2", "L3", "DRAM"};

/// Of \p Level and those beyond it.
inline double sumFrom(unsigned Level, const ByLevel &Figures) {
  return std::accumulate(Figures.begin() + Level, Figures.end(), 0.0);
}

/// An instruction of a loop, or of a function that the loop calls.
struct TracedPlace {
  uint64_t Address = 0;
  /// As Version::Origin; all 0 in a callee.
  std::array<uint32_t, 3> Origin = {};
  /// Empty in the loop's own code.
  std::string Callee;
  Location Where;
  /// The part of its records that is this loop's, where several call it.
  double Share = 1;
};

/// One memory operand.
struct TracedSite : TracedPlace {
  /// By the number of the trace.
  std::map<uint32_t, format::TracedAccess> Records;
  /// The store that its blocked loads wait for, and that store's size.
  Location BlockingStore;
  uint32_t BlockingBytes = 0;

  /// That of the trace which saw most of it.
  const format::TracedAccess &mainRecord() const;
  /// Absent if it moves irregularly.
  std::optional<int64_t> step() const;
};

/// Counts are those of the traces, and not of the whole run.
struct Traffic {
  double Accesses = 0;
  double AccessedBytes = 0;
  /// AccessedBytes, with a whole line for each access that jumps.
  double DemandedBytes = 0;
  /// Bits of format::TracedAccess::Flag.
  uint32_t Flags = 0;

  /// The lines brought into L1, by the level that held them. Unforeseen and
  /// Conflicts are parts of Fills; see format::TracedAccess.
  ByLevel Fills = {};
  ByLevel Unforeseen = {};
  ByLevel Conflicts = {};
  /// Those whose level is not known.
  double UnplacedFills = 0;
  double DirtyFills = 0;
  double UsedBytes = 0;

  double TlbMisses = 0;
  double BlockedLoads = 0;
  double FalselyShared = 0;
  double TrulyShared = 0;

  /// The most that one trace saw, and whether there may be more.
  double FootprintBytes = 0;
  bool FootprintIsPartial = false;

  double allFills() const { return sumFrom(0, Fills) + UnplacedFills; }
  /// The level that serves it: the farthest that gives a good part of its
  /// lines, or L1 if it needs few.
  std::optional<unsigned> level() const;
  /// The bytes that come from \p Level or beyond, and those written back there.
  double bytesThrough(unsigned Level) const;
  /// Those of its own level; if that is not known, all that L1 has to fetch.
  double servedBytes() const;
  /// How much of a line is used while it is in L1; absent if it fills none.
  Figure lineUsePct() const;

  /// "71 MB", or "at least 71 MB".
  std::string footprintPhrase() const;

  /// For accesses to other data.
  Traffic &operator+=(const Traffic &Other);
};

/// \p Sites are accesses to one array. \p CacheBytes has the size of each
/// level.
Traffic trafficOf(llvm::ArrayRef<TracedSite> Sites, const ByLevel &CacheBytes);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_TRAFFIC_H
