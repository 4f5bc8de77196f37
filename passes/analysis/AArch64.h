//===- AArch64.h - What NEON's and SVE's intrinsics do ----------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_AARCH64_H
#define LOOPREPORT_PASSES_ANALYSIS_AARCH64_H

#include "passes/analysis/Assembly.h"
#include "passes/analysis/Work.h"

#include "llvm/IR/IntrinsicInst.h"

namespace loopreport::aarch64 {

/// Adds the arithmetic of \p Call, an `llvm.aarch64.*` intrinsic, to \p Work.
/// Returns whether it is one that computes, and is understood.
bool addArithmetic(const llvm::IntrinsicInst &Call, Work &Work);

/// Whether \p Call is known to have no floating-point or packed arithmetic.
bool hasNoArithmetic(const llvm::IntrinsicInst &Call);

/// Adds the work of \p Parsed to \p Work. Returns whether it is understood.
bool addAssembly(const AsmInstruction &Parsed, Work &Work);

std::optional<Access> access(const llvm::IntrinsicInst &Call);

unsigned vectorBits(llvm::StringRef Features);

} // namespace loopreport::aarch64

#endif // LOOPREPORT_PASSES_ANALYSIS_AARCH64_H
