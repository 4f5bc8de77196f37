//===- Graph.h - Cycles in a graph of numbers -------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_GRAPH_H
#define LOOPREPORT_TOOLS_MACHINE_GRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace loopreport::machine {

using Indices = llvm::SmallVector<uint32_t, 2>;

/// The strongly connected components that hold a cycle, each in rising order.
/// Node N leads to the nodes in Successors[N].
std::vector<Indices> cyclesOf(llvm::ArrayRef<Indices> Successors);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_GRAPH_H
