//===- Streams.h - How machine code steps through memory --------*- C++ -*-===//
//
// A stream is unit if a trip's accesses cover its step, so neither unrolling
// nor the width of a load changes its kind.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_STREAMS_H
#define LOOPREPORT_TOOLS_MACHINE_STREAMS_H

#include "passes/facts/Facts.h"
#include "tools/machine/DependenceGraph.h"

namespace loopreport::machine {

struct StridedStream {
  /// Without its sites.
  facts::Stream Facts;
  /// The address of its first access.
  uint64_t First = 0;
  LoopId UnitIn = NoLoop;
};

struct Streams {
  uint32_t Invariant = 0;
  uint32_t Unit = 0;
  /// In unrolled code, several may be one stream of the source.
  std::vector<StridedStream> Strided;
};

Streams findStreams(const DependenceGraph &All, const Nest &Loops, LoopId In,
                    InductionAnalysis &Values);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_STREAMS_H
