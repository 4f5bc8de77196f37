//===- Sinking.h - Moving increments out of loops ---------------*- C++ -*-===//
//
// A flag that is 0 after a loop's first trip is added once, at its exits.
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
