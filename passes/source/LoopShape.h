//===- LoopShape.h - Reading a loop statement from fresh IR -----*- C++ -*-===//
//
// Recognizes the parts of `for`, `while` and `do` in IR as the front end emits
// it, before any pass has run.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_LOOPSHAPE_H
#define LOOPREPORT_PASSES_SOURCE_LOOPSHAPE_H

#include "passes/source/Position.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace loopreport {

struct LoopShape {
  /// The keyword, or for a loop made of gotos its first line.
  Position Begin;
  Position End;
  /// Runs once each time the source body begins, unless WhyUncounted is set.
  llvm::BasicBlock *Body = nullptr;
  /// Whether all that lies between Begin and End is the loop's.
  bool IsStatement = false;
  /// Why its iterations cannot be told; empty if they can.
  llvm::StringRef WhyUncounted = {};
};

LoopShape readShape(const llvm::Loop &L, const llvm::DominatorTree &DT);

/// If \p Block ends a loop statement that a jump into its middle has made no
/// natural loop, that statement. Its top is the block that \p Block jumps back
/// to.
std::optional<LoopShape> readIrreducible(llvm::BasicBlock &Block,
                                         const llvm::LoopInfo &LI);

/// Whether the front end made \p L up: to hand out OpenMP chunks, to retry an
/// atomic operation, or to construct or destroy the elements of an array.
bool isArtificial(const llvm::Loop &L);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_LOOPSHAPE_H
