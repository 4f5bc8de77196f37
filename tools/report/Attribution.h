//===- Attribution.h - Charging samples to loops ----------------*- C++ -*-===//
//
// A sample is the self time of the innermost loop on its stack, and counts once
// in the total of every loop and function there.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_ATTRIBUTION_H
#define LOOPREPORT_TOOLS_REPORT_ATTRIBUTION_H

#include "tools/report/Events.h"
#include "tools/report/Frames.h"
#include "tools/report/Hotspots.h"
#include "tools/report/Threads.h"
#include "tools/report/checks/Blas.h"

namespace loopreport::report {

struct LoopTally : Tally {
  uint64_t CallsNs = 0;
  uint64_t WaitNs = 0;
  std::map<std::string, uint64_t> NsByCallee;
  EventTally Events;
  HotspotTally Hotspots;
  std::vector<Caller> Callers;
};

/// The samples in a function's own instructions, and in the math library below
/// them.
struct OwnCodeTally : LoopTally {
  /// Absent unless some are in the user's code, and of work.
  std::optional<uint32_t> Module;
  bool InLoop = false;
};

struct ThreadTally {
  uint64_t WaitNs = 0;
  std::array<uint64_t, CategoryNames.size()> NsByCategory = {};
};

struct Attribution {
  /// By row of the inventory.
  std::vector<LoopTally> Loops;
  std::map<VersionRef, uint64_t> NsByVersion;
  /// Hottest first.
  std::vector<Function> Functions;
  /// One for each of those.
  std::vector<OwnCodeTally> OwnCode;
  /// Without their shares of the time.
  std::vector<LibraryCall> LibraryCalls;
  /// Its loops are numbered as the inventory's rows.
  CallTree Calls;

  /// By number; a thread past the end has no samples.
  std::vector<ThreadTally> ByThread;
  /// Every sample that is not of waiting.
  Tally Work;
  uint64_t WaitNs = 0;
  uint64_t Samples = 0;
  /// Samples whose outer frames are unknown.
  uint64_t TruncatedNs = 0;
  std::array<uint64_t, CategoryNames.size()> NsByCategory = {};
  /// The config's own categories, whose time is in none of those.
  std::map<std::string, uint64_t> NsByCustomCategory;
  /// Work in code whose loops were not analysed, libm aside, by module name.
  std::map<std::string, uint64_t> UnanalysedNs;
  BlasTally Blas;
};

/// Sets the Calls and Callees of \p Result.
void addCallees(Loop &Result, const LoopTally &Samples);

Attribution attribute(const profile::Profile &Profile,
                      llvm::ArrayRef<binary::Binary> Binaries,
                      const Inventory &Loops, const Counters &Counted,
                      const Threads &Clock);

/// The entries of a map, largest value first.
inline std::vector<std::pair<std::string, uint64_t>>
largestFirst(const std::map<std::string, uint64_t> &NsByName) {
  std::vector<std::pair<std::string, uint64_t>> Entries(NsByName.begin(),
                                                        NsByName.end());
  llvm::sort(Entries, [](const auto &A, const auto &B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  return Entries;
}

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_ATTRIBUTION_H
