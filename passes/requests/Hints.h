//===- Hints.h - A pragma without an edit -----------------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_REQUESTS_HINTS_H
#define LOOPREPORT_PASSES_REQUESTS_HINTS_H

#include "llvm/IR/Module.h"

namespace loopreport {

/// Whether the command line made such a request of any loop.
bool hasRequest(const llvm::Function &F, llvm::StringRef Request);

/// Gives the loops that have a hint the metadata that Clang makes of its
/// pragma, and marks those whose instances are wanted. \p M must be as the
/// front end left it.
void applyRequests(llvm::Module &M);

/// The attribute that makes \p Request of one loop, if \p F has it.
llvm::Attribute requestOf(const llvm::Function &F, llvm::StringRef Request,
                          llvm::StringRef Id, llvm::StringRef File);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_HINTS_H
