//===- Runner.h - Building and measuring points -----------------*- C++ -*-===//
//
// Points are taken in random batches. A batch is built in parallel, and then
// launched one at a time, in rounds, so that a machine's drift is not mistaken
// for the effect of a parameter.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_RUNNER_H
#define LOOPREPORT_TOOLS_SWEEP_RUNNER_H

#include "tools/sweep/Store.h"

namespace loopreport::sweep {

/// One of so many equal parts of the points.
struct Share {
  size_t Index = 0;
  size_t Count = 1;
};

/// Measures the unfinished points of Part, between the preamble and `finalize`.
/// A point that fails is recorded in the store, and is not an Error.
llvm::Error measure(const ParameterSpace &Space, Share Part, Store &Store,
                    Tools &With);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_RUNNER_H
