//===- Changes.h - A trip's costs, had the code been other ------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_CHANGES_H
#define LOOPREPORT_TOOLS_MACHINE_CHANGES_H

#include "tools/machine/Model.h"

namespace loopreport::machine {

/// The costs of the same source iterations after a Change.
struct WhatIfCosts {
  PathCosts NodeCosts;
  /// The factors by which the change scales the cycles of each kind of chain.
  double OfCounters = 1;
  double OfReductions = 1;
  double OfRecurrences = 1;

  double scaleOf(const Chain &Chain) const {
    if (!Chain.Data)
      return OfCounters;
    return Chain.Data->Reduction ? OfReductions : OfRecurrences;
  }
};

/// Absent if the change finds nothing to work on.
std::optional<WhatIfCosts> whatIf(Change Change, const DependenceGraph &Path,
                                  const PathCosts &Now, Costs &Cpu,
                                  unsigned VectorBits);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_CHANGES_H
