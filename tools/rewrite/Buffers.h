//===- Buffers.h - Keeping elements in local arrays -------------*- C++ -*-===//
//
// A compiler must suppose that a store may change any array, so it keeps no
// element of one in a register. It does keep a small local array there.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_BUFFERS_H
#define LOOPREPORT_TOOLS_REWRITE_BUFFERS_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

/// Gives a private local one element for each iteration of the blocks that now
/// interleave its uses.
void expandScalars(Nest &Loops, Node &Tree);

/// Keeps in locals the elements that a loop updates in every iteration. Returns
/// whether there are any.
bool promoteSums(Nest &Loops, Node &Tree);

/// Reads \p Invariant, an access of the innermost \p Loop, once before it.
void hoistLoad(Nest &Loops, Node &Loop, const Access &Invariant);

/// Before \p Reusing, copies to a contiguous buffer the tile that each of its
/// iterations reads. The result takes the place of that loop.
bool copyTiles(Nest &Loops, Node &Reusing);

uint64_t bytesOfBuffers(const Nest &Loops);
/// Adds the terms of the innermost \p Loop's floating-point sums to \p Lanes
/// partial sums in turn. That changes their rounding.
bool splitSums(Nest &Loops, Node &Loop, int64_t Lanes);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_BUFFERS_H
