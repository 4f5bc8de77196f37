//===- LoopParts.h - The blocks and lines of a fresh loop -------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_SOURCE_LOOPPARTS_H
#define LOOPREPORT_PASSES_SOURCE_LOOPPARTS_H

#include "passes/source/Position.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace loopreport {

/// The first and last position of the loop's instructions in its function's
/// own file.
llvm::SmallVector<Position, 2> instructionRange(const llvm::Loop &L);

/// The blocks that every iteration passes through, from the header on.
llvm::SmallVector<llvm::BasicBlock *> spine(const llvm::Loop &L,
                                            const llvm::DominatorTree &DT);

/// That of its last instruction. \p Block may be null.
Position positionOf(const llvm::BasicBlock *Block);

bool callsOpenMP(const llvm::BasicBlock &Block, llvm::StringRef Prefix);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_LOOPPARTS_H
