//===- Twins.h - Places that can share a counter ----------------*- C++ -*-===//
//
// Unrolling an outer loop copies the tests around its inner loop. Flow alone
// cannot tell that the copies go the same way:
//
//     if (n > 0) A;  ...  if (n > 0) B;
//
// Each place gets a guard: the last point that runs an unknown number of times,
// such as a loop's header, and the outcomes of the tests since. A and B have
// the same guard, so they run equally often. Two loops that are entered under
// one guard, with the same trip count, have the same trips.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_TWINS_H
#define LOOPREPORT_PASSES_COUNTERS_TWINS_H

#include "passes/counters/Trips.h"

namespace loopreport {

/// Maps places to the first one whose counter would have the same value. A run
/// may be killed between two twins, and is then credited with both. So twins
/// are copies of one place in the source, in one trip of a loop.
std::map<ShadowCFG::Place, ShadowCFG::Place>
findTwins(const ShadowCFG &CFG, Analyses &A, const CountedLoops &Counted);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_TWINS_H
