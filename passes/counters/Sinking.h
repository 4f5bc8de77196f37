//===- Sinking.h - Moving increments out of loops ---------------*- C++ -*-===//
//
// Two kinds of increment move from an innermost loop to its exits:
//
// - A flag that is 0 after the loop's first trip.
// - A short loop's own trips, which a register counts meanwhile. On a CPU that
//   does not rename memory, each add to it waits 5 or more cycles for the last.
//   The register is stepped by `sub $-1`, by which the report knows it.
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
