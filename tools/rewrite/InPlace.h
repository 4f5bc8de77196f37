//===- InPlace.h - Summing where the result goes ----------------*- C++ -*-===//
//
//     s = 0;                          y[i] = 0;
//     for (...) s += ...;      to     for (...) y[i] += ...;
//     y[i] = s;
//
// Fission can then part those statements. This step comes before the proof. It
// is right because nothing else in the nest uses `y`, and the guard tests that
// no other array overlaps it. A local array `s[k]` goes the same way, if each
// loop that uses it runs over the same `k`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_INPLACE_H
#define LOOPREPORT_TOOLS_REWRITE_INPLACE_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

/// Returns whether it found such a local.
bool accumulateInPlace(Nest &Loops);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_INPLACE_H
