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

/// The back end's usual way to locate variables takes up to 5% of a compile,
/// even if \p M has only line tables. This then selects the other way, for the
/// whole process, so a linker must not call it.
void skipVariableTracking(const llvm::Module &M);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_LINETABLES_H
