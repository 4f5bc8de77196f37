//===- Recover.h - Loop facts from machine code alone -----------*- C++ -*-===//
//
// Gives a function that the plugin did not see the facts that it would have
// recorded, less counts and remarks. Machine loops that the compiler made of
// one statement become the versions of one loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_RECOVER_H
#define LOOPREPORT_TOOLS_BINARY_RECOVER_H

#include "tools/binary/DebugInfo.h"

namespace loopreport::binary {

/// The code of one version.
struct Piece {
  uint32_t Tag = 0;
  /// NoLoop for iterations that the compiler laid out straight.
  machine::LoopId Loop = machine::NoLoop;
  std::vector<machine::Range> Code;
};

struct Recovered {
  /// Only Files and Loops are set.
  facts::Function Facts;
  std::vector<Piece> Pieces;
};

/// Gives the lanes of code that is no loop.
using LaneCounter =
    llvm::function_ref<uint32_t(llvm::ArrayRef<machine::Range>)>;

/// Outlined is true for the body of an OpenMP region.
/// Name is the function's, and Module stands in for an unknown source file.
Recovered recoverLoops(llvm::ArrayRef<machine::AnalysedLoop> Loops,
                       const FunctionSource &Source, machine::Range Extent,
                       bool Outlined, llvm::StringRef Name,
                       llvm::StringRef Module, LaneCounter LanesOf);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_RECOVER_H
