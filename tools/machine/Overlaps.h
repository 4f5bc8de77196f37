//===- Overlaps.h - What a store that may alias costs -----------*- C++ -*-===//
//
// A compiler that cannot tell `c` from `a` leaves two marks in straight code:
//
//     movsd (%rsi), %xmm0        a[0]
//     movsd %xmm0, (%rdi)        c[0]
//     movsd (%rsi), %xmm0        a[0] again, as the store may have changed it
//     movsd %xmm0, 8(%rdi)       c[1], alone, as it may not pass that load
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_OVERLAPS_H
#define LOOPREPORT_TOOLS_MACHINE_OVERLAPS_H

#include "tools/machine/DependenceGraph.h"

namespace loopreport::machine {

/// Sets LoadsAgain and CouldPack in \p Path, which does not repeat.
void markOverlaps(DependenceGraph &Path, InductionAnalysis &Values);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_OVERLAPS_H
