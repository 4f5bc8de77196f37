//===- LoopTrace.h - What run --explain saw of one loop ---------*- C++ -*-===//
//
// A trace covers some milliseconds of the run. Its counts are set against the
// time that the same work takes, so shares and rates hold for the whole loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_LOOPTRACE_H
#define LOOPREPORT_TOOLS_REPORT_LOOPTRACE_H

#include "tools/report/Traffic.h"

#include <vector>

namespace loopreport::report {

struct TracedBranch : TracedPlace {
  double Executions = 0;
  double Mispredictions = 0;
};

/// Accesses that walk the same memory in the same way.
struct TracedArray {
  std::vector<TracedSite> Sites;
  Traffic Totals;
  /// As the source writes its main access; empty if that is not known. Only the
  /// arrays of Loop::Memory have these two.
  std::string Name = {};
  Location Where = {};
};

struct LoopTrace {
  std::vector<TracedArray> Arrays;
  Traffic Totals;
  /// The most often mispredicted first.
  std::vector<TracedBranch> Branches;

  /// The CPU time that the traced work takes: by the loop's counts and samples,
  /// or else by the replay.
  Figure Seconds;
  /// What the model gives that work, with its data in L1 and no branch missed.
  double CoreSeconds = 0;
  /// How much faster each format::Experiment ran the loop, where it was made.
  std::array<Figure, format::Experiments> Gains;

  uint32_t Threads = 1;
  ByLevel CacheBytes = {};
  /// For each thread, while all of them read; 0 where it is not known.
  ByLevel BytesPerSecond = {};

  Figure gain(format::Experiment Kind) const {
    return Gains[static_cast<size_t>(Kind)];
  }
  /// The time in which \p Level can give the lines that come from it or beyond.
  double secondsToFill(unsigned Level) const {
    return BytesPerSecond[Level] > 0
               ? sumFrom(Level, Totals.Fills) * format::CacheLineBytes /
                     BytesPerSecond[Level]
               : 0;
  }
  /// The level for which that is longest; L1 if the loop needs no other.
  unsigned bindingLevel() const {
    unsigned Binding = 0;
    for (unsigned Level = 1; Level < format::MemoryLevels; ++Level)
      if (secondsToFill(Level) > (Binding ? secondsToFill(Binding) : 0))
        Binding = Level;
    return Binding;
  }
  /// The part of the loop's time that no change to its instructions can remove.
  /// If that time is not known, it is taken to be the model's.
  double memoryShare() const {
    double Whole = Seconds.value_or(CoreSeconds);
    return Whole > 0 && bindingLevel()
               ? std::min(secondsToFill(bindingLevel()) / Whole, 1.0)
               : 0;
  }
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_LOOPTRACE_H
