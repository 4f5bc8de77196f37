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

struct LoopPaths {
  /// From a header to a back edge; at most 2^53.
  uint64_t Count = 0;
  /// Blocks of the loop's own, in the order that they run: the way with most
  /// samples or, with few of those, the longest without a needless call.
  Indices Main;
  /// The branches that end these blocks leave the loop, stay in it either way,
  /// or go back to its top. A way out that only ends the program is left out.
  Indices Exits;
  Indices Forks;
  Indices Latches;
};

LoopPaths findPaths(const ControlFlow &Function, const Nest &Loops, LoopId Of,
                    const SampleCounts &Samples);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_PATHANALYSIS_H
