//===- Unrolling.h - The iterations in a trip of machine code ---*- C++ -*-===//
//
// Two things show how many iterations a compiler has put in one trip: how many
// elements the arrays move on by, and how many lanes work on one operator of
// the source. Either can mislead alone: the first for `a[2 * i] + a[2 * i + 1]`
// and the second for a macro. So the answer is known only where they agree.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_UNROLLING_H
#define LOOPREPORT_TOOLS_BINARY_UNROLLING_H

#include "tools/binary/DebugInfo.h"

namespace loopreport::binary {

/// 0 if it is not known.
uint32_t iterationsPerTrip(const machine::AnalysedLoop &Loop,
                           const FunctionSource &Source);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_UNROLLING_H
