//===- Chains.h - What one trip needs from the last -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_CHAINS_H
#define LOOPREPORT_TOOLS_MACHINE_CHAINS_H

#include "tools/machine/DependenceGraph.h"
#include "tools/machine/Figures.h"

namespace loopreport::machine {

struct Chain {
  Indices Members;
  /// Without its InstructionLocation. Absent for a counter.
  std::optional<Recurrence> Data;
};

std::vector<Chain> findChains(const DependenceGraph &Path);

/// Latency is the cycles from an instruction's inputs to its result. The inputs
/// other than its address are needed only after Advance cycles.
struct Delay {
  double Latency = 1;
  double Advance = 0;
};

/// The cycles per trip, if this chain were the loop's only limit.
double chainCycles(const Chain &Chain, const DependenceGraph &Path,
                   llvm::function_ref<Delay(uint32_t)> DelayOf);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_CHAINS_H
