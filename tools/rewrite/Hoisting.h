//===- Hoisting.h - Keeping what no iteration changes in locals -*- C++ -*-===//
//
// A compiler repeats `powf(beta, t)` since it may set `errno`, and reloads
// `image->width` since a store of bytes may change it. This declares a local
// for each, and changes nothing else of the nest's text.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_HOISTING_H
#define LOOPREPORT_TOOLS_REWRITE_HOISTING_H

#include "tools/rewrite/Proof.h"
#include "tools/rewrite/Recipes.h"

namespace loopreport::rewrite {

/// Absent if the nest has nothing that a compiler must repeat.
std::optional<Rewrite> hoistInvariants(const Nest &Loops, Prover &Proof);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_HOISTING_H
