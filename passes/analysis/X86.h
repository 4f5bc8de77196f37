//===- X86.h - What x86's own intrinsics do ---------------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_X86_H
#define LOOPREPORT_PASSES_ANALYSIS_X86_H

#include "passes/analysis/Assembly.h"
#include "passes/analysis/Work.h"

#include "llvm/IR/IntrinsicInst.h"

namespace loopreport::x86 {

/// Adds the arithmetic of \p Call, an `llvm.x86.*` intrinsic, to \p Work.
/// Returns whether it is one that computes, and is understood.
bool addArithmetic(const llvm::IntrinsicInst &Call, Work &Work);

/// Whether \p Call is known to have no floating-point or packed arithmetic.
bool hasNoArithmetic(const llvm::IntrinsicInst &Call);

/// Adds the work of \p Parsed to \p Work. Returns whether it is understood.
bool addAssembly(const AsmInstruction &Parsed, Work &Work);

std::optional<Access> access(const llvm::IntrinsicInst &Call);

/// \p Features is a function's "target-features".
unsigned vectorBits(llvm::StringRef Features, llvm::StringRef Cpu);

} // namespace loopreport::x86

#endif // LOOPREPORT_PASSES_ANALYSIS_X86_H
