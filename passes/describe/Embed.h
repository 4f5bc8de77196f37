//===- Embed.h - Putting facts into the object file -------------*- C++ -*-===//
//
// A record is tied to its function's section and COMDAT group, so the linker
// keeps it exactly when it keeps the code that the record describes.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_EMBED_H
#define LOOPREPORT_PASSES_DESCRIBE_EMBED_H

#include "passes/facts/Facts.h"

#include "llvm/IR/Module.h"

namespace loopreport {

/// Adds a format::FactsRecord to \p M. \p F and \p Counters may be null.
/// Nothing refers to the result, so the caller must mark it as used.
llvm::GlobalVariable *embed(llvm::Module &M, const facts::Function &Facts,
                            llvm::Function *F, llvm::GlobalVariable *Counters);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_EMBED_H
