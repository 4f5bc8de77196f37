//===- Fusion.h - Merging loops that follow each other ----------*- C++ -*-===//
//
// Loops with the same bounds become one. Otherwise each keeps a few rows behind
// the one before, along a wavefront:
//
//     for (i = 1; i < n; i++)         for (wave = 1; wave < n + 1; wave += 2) {
//       B[i] = f(A[i + 1]);     to      rows wave and wave + 1 of the first;
//     for (i = 1; i < n; i++)           rows wave - 1 and wave of the second;
//       A[i] = g(B[i + 1]);           }
//
// If a loop over time steps is around them, several of its steps can follow
// each other in the same way. The rows between them then stay in the cache.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FUSION_H
#define LOOPREPORT_TOOLS_REWRITE_FUSION_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

/// Returns false unless \p Parts are loops with the same bounds.
bool fuse(Nest &Loops, Nodes &Parts);
/// Each of \p Parts stays \p Lag rows behind the one before.
bool fuseWithLag(Nest &Loops, Nodes &Parts, int64_t Lag);
/// The same for the body of \p Time, in blocks of \p Steps iterations.
bool tileTime(Nest &Loops, Node &Time, int64_t Lag, int64_t Steps);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_FUSION_H
