//===- Chains.h - What one trip needs from the last -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_CHAINS_H
#define LOOPREPORT_TOOLS_MACHINE_CHAINS_H

#include "tools/machine/DependenceGraph.h"
#include "tools/machine/Figures.h"

namespace loopreport::machine {

struct Chain {
  Indices Members;
  /// Without its Spot. Absent for a counter.
  std::optional<Recurrence> Data;
};

std::vector<Chain> findChains(const DependenceGraph &Path);

/// The cycles from an instruction's inputs to its result. Those of Advance pass
/// before it needs the inputs that are not its address.
struct Delay {
  double Latency = 1;
  double Advance = 0;
};

/// Cycles a trip, if nothing but this chain held the loop back.
double chainCycles(const Chain &Of, const DependenceGraph &Path,
                   llvm::function_ref<Delay(uint32_t)> DelayOf);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_CHAINS_H
