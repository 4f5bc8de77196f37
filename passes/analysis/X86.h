//===- X86.h - What x86's own intrinsics do ---------------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_X86_H
#define LOOPREPORT_PASSES_ANALYSIS_X86_H

#include "passes/analysis/Work.h"

#include "llvm/IR/IntrinsicInst.h"

namespace loopreport::x86 {

/// Adds the arithmetic of \p Call, an `llvm.x86.*` intrinsic, to \p Done.
void addArithmetic(const llvm::IntrinsicInst &Call, Work &Done);

std::optional<Access> access(const llvm::IntrinsicInst &Call);

/// \p Features is a function's "target-features".
unsigned vectorBits(llvm::StringRef Features, llvm::StringRef Cpu);

} // namespace loopreport::x86

#endif // LOOPREPORT_PASSES_ANALYSIS_X86_H
