//===- LineTables.h - Line tables for code that has none --------*- C++ -*-===//
//
// Samples find their loop through the line table, so every function with a
// loop needs one. Code built without -g gets stand-in lines in a file named
// "<no debug information>".
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_LINETABLES_H
#define LOOPREPORT_PASSES_SOURCE_LINETABLES_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace loopreport {

/// Makes the back end emit the locations that \p M tracks only for remarks,
/// with their discriminators, and the inliner keep them.
void keepLineTables(llvm::Module &M);

/// Gives \p F stand-in lines, one for each basic block, unless it has real
/// ones.
void ensureLines(llvm::Function &F);

bool isStandIn(const llvm::DIFile *File);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_LINETABLES_H
