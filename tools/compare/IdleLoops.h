//===- IdleLoops.h - Loops that were not seen to run ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_COMPARE_IDLELOOPS_H
#define LOOPREPORT_TOOLS_COMPARE_IDLELOOPS_H

#include "tools/compare/Query.h"

namespace loopreport::compare {

/// Of the loops that have no sample and no counted iteration in any run, keeps
/// the first 100. Most of a large program's loops are such.
void limitIdleLoops(const Comparison &From, Selection &Chosen);

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_IDLELOOPS_H
