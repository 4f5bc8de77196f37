//===- FortranShape.h - Reading a loop from Flang's IR ----------*- C++ -*-===//
//
// Flang marks no loop, and drops empty blocks. But each instruction has the
// position of its statement, and a loop's test is part of its `do`. Only the
// source tells that from an `if` that leaves the loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_FORTRANSHAPE_H
#define LOOPREPORT_PASSES_SOURCE_FORTRANSHAPE_H

#include "passes/source/LoopShape.h"

namespace loopreport {

/// Whether Flang made \p F, with debug information.
bool isFortran(const llvm::Function &F);

LoopShape readFortranShape(const llvm::Loop &L, const llvm::DominatorTree &DT);

/// Whether \p L only hands out the chunks of an OpenMP loop in it.
bool handsOutChunks(const llvm::Loop &L);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_FORTRANSHAPE_H
