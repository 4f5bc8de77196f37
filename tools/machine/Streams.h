//===- Streams.h - How machine code steps through memory --------*- C++ -*-===//
//
// A stream is unit if a trip's accesses cover its step, so neither unrolling
// nor the width of a load changes its kind.
//
// Its base object is a global if the constant part of its address, or the slot
// that its pointer was loaded from, shows one. Otherwise the object is known
// only as the invariant value that the stream starts from:
//
//   Address                    Object
//   0x4040 + 8 x trips         1, the global at 0x4040
//   rdi + 8 x trips            2
//   rdi + 8 x rsi + 8 x trips  2
//   a pointer that varies      0, unknown
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_STREAMS_H
#define LOOPREPORT_TOOLS_MACHINE_STREAMS_H

#include "tools/machine/DependenceGraph.h"
#include "tools/machine/Figures.h"

namespace loopreport::machine {

/// The loop In, and what is known of its function.
struct LoopInFunction {
  Isa &Set;
  const Image &Module;
  const ControlFlow &Function;
  const Nest &Loops;
  InductionAnalysis &Values;
  LoopId In;
};

std::vector<Stream> findStreams(const DependenceGraph &All,
                                const LoopInFunction &Loop);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_STREAMS_H
