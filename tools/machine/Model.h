//===- Model.h - The cycles of one trip -------------------------*- C++ -*-===//
//
// A trip takes as long as the tightest of three limits allows:
//
//   dispatch  micro-operations / the dispatch width
//   ports     the cycles that only one set of ports can serve / its size
//   chains    the latency of a chain / the trips that it spans
//
// llvm-mca's simulation converges to much the same, and takes a thousand times
// as long.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_MODEL_H
#define LOOPREPORT_TOOLS_MACHINE_MODEL_H

#include "tools/machine/Costs.h"

namespace loopreport::machine {

struct Bound {
  double Cycles = 0;
  /// The ports that set the bound; 0 if dispatch does.
  Ports Busiest = 0;
};

/// One cost for each node of a path.
using PathCosts = std::vector<Cost>;

Bound throughputOf(const PathCosts &PathCosts, const Costs &Cpu);
/// The part of Limit's cycles that is due to one node.
double pressureOf(const Cost &Cost, Bound Limit, const Costs &Cpu);

/// Leaves Estimate::Chain to the caller, who knows the instructions' places.
/// VectorBits is the width that vectorizing would use.
Estimate estimate(const DependenceGraph &Path, llvm::ArrayRef<Chain> Chains,
                  const PathCosts &PathCosts, Costs &Cpu, unsigned VectorBits,
                  bool Repeats);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_MODEL_H
