//===- Instances.h - Telling the runtime of each entry ----------*- C++ -*-===//
//
// Just before the vectorizer, an entry is still one run of one IR loop. The
// calls stand outside it, so it is vectorized as it would have been:
//
//     %began = call @loopreport_enter_v1(@state)
//     ...the loop...
//     call @loopreport_leave_v1(@site, @state, %began, %trips, %start, %step,
//     ...)
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_REQUESTS_INSTANCES_H
#define LOOPREPORT_PASSES_REQUESTS_INSTANCES_H

#include "llvm/IR/PassManager.h"

namespace loopreport {

/// The property that makes a loop, and every copy of it, one whose instances
/// are recorded.
llvm::MDNode *instancesMark(llvm::LLVMContext &Context, llvm::StringRef Id,
                            llvm::StringRef File);

struct InstancesPass : llvm::PassInfoMixin<InstancesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &F,
                                     llvm::FunctionAnalysisManager &Known);
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_INSTANCES_H
