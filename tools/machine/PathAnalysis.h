//===- PathAnalysis.h - The paths through a loop's body ---------*- C++ -*-===//
//
// An inner loop counts as one node.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_PATHANALYSIS_H
#define LOOPREPORT_TOOLS_MACHINE_PATHANALYSIS_H

#include "tools/machine/Nest.h"

#include <map>

namespace loopreport::machine {

/// By address, the samples at an instruction or in what it calls.
using SampleCounts = std::map<uint64_t, uint64_t>;

inline uint64_t samplesBetween(const SampleCounts &Samples, uint64_t Begin,
                               uint64_t End) {
  uint64_t Sum = 0;
  for (auto At = Samples.lower_bound(Begin);
       At != Samples.end() && At->first < End; ++At)
    Sum += At->second;
  return Sum;
}

struct LoopPaths {
  /// The number of paths from a header to a back edge; at most 2^53.
  uint64_t Count = 0;
  /// The loop's own blocks on its main path, in order. That is the path with
  /// most samples or, if samples are few, the longest that has no avoidable
  /// call.
  Indices Main;
  /// Blocks whose branch leaves the loop, chooses between paths within it, or
  /// goes back to its header. An exit that only ends the program is left out.
  Indices Exits;
  Indices Forks;
  Indices Latches;
  /// Blocks whose branch leaves the loop only to end the program.
  Indices DeadEnds;
};

/// With NoLoop, the paths are from the entry of the function to its ways out.
LoopPaths findPaths(const ControlFlow &Function, const Nest &Loops,
                    LoopId LoopNumber, const SampleCounts &Samples);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_PATHANALYSIS_H
