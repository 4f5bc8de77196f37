//===- Streams.h - How machine code steps through memory --------*- C++ -*-===//
//
// A stream is unit if a trip's accesses cover its step, so neither unrolling
// nor the width of a load changes its kind.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_STREAMS_H
#define LOOPREPORT_TOOLS_MACHINE_STREAMS_H

#include "passes/facts/Stream.h"
#include "tools/machine/DependenceGraph.h"

namespace loopreport::machine {

/// Its position is the address of its first access. Its object is not known.
using Stream = facts::BasicStream<uint64_t, LoopId>;

/// In unrolled code, several of these may be one stream of the source.
std::vector<Stream> findStreams(const DependenceGraph &All, const Nest &Loops,
                                LoopId In, InductionAnalysis &Values);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_STREAMS_H
