//===- LoopParts.h - The blocks and lines of a fresh loop -------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_SOURCE_LOOPPARTS_H
#define LOOPREPORT_PASSES_SOURCE_LOOPPARTS_H

#include "passes/source/Position.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace loopreport {

/// The last of the branches back to the header that the front end marked as a
/// loop's. Earlier ones are `continue` statements.
const llvm::Instruction *closingBranch(const llvm::Loop &L);

/// The first and last token of the statement that \p Closing repeats, where the
/// front end gave them.
llvm::SmallVector<Position, 2> statementRange(const llvm::Instruction *Closing);

/// The lines of \p File, until the next call; none if it cannot be read.
llvm::ArrayRef<llvm::StringRef> linesOf(const llvm::DIFile *File);

/// The line of \p Where, split before its column; empty if it cannot be read.
std::pair<llvm::StringRef, llvm::StringRef> textAround(Position Where);

/// The first and last position of the loop's instructions in its function's
/// own file.
llvm::SmallVector<Position, 2> instructionRange(const llvm::Loop &L);

/// The blocks that every iteration passes through, from the header on.
llvm::SmallVector<llvm::BasicBlock *> spine(const llvm::Loop &L,
                                            const llvm::DominatorTree &DT);

/// The position of the last instruction of \p Block. \p Block may be null.
Position positionOf(const llvm::BasicBlock *Block);

bool callsOpenMP(const llvm::BasicBlock &Block, llvm::StringRef Prefix);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_LOOPPARTS_H
