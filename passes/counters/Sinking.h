//===- Sinking.h - Moving increments out of loops ---------------*- C++ -*-===//
//
// Two kinds of increment move from an innermost loop to its exits:
//
// - A flag that is 0 after the loop's first trip.
// - The loop's own trips, which a register counts meanwhile. An add to memory
//   waits for the one before, which on most CPUs takes longer than a short
//   trip. The register is stepped by `sub $-1`, which the report knows for
//   ours.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_SINKING_H
#define LOOPREPORT_PASSES_COUNTERS_SINKING_H

#include "passes/counters/Storage.h"

#include <vector>

namespace loopreport {

void sinkIncrements(llvm::Function &F, std::vector<Increment> &All);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_SINKING_H
