//===- Sites.h - The data that a probe hands the runtime --------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_REQUESTS_SITES_H
#define LOOPREPORT_PASSES_REQUESTS_SITES_H

#include "passes/facts/Facts.h"

#include "llvm/IR/Module.h"

namespace loopreport {

/// A variable that the linker keeps or drops with \p Owner.
llvm::GlobalVariable *addVariable(llvm::Function &Owner, llvm::Constant *Value,
                                  bool PerThread = false);

/// A variable that starts with the facts and their size, as both kinds of site
/// do.
llvm::GlobalVariable *addSite(llvm::Function &Owner, const facts::Probe &Facts,
                              llvm::ArrayRef<llvm::Constant *> Rest);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_SITES_H
