//===- AArch64.h - What NEON's and SVE's intrinsics do ----------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_AARCH64_H
#define LOOPREPORT_PASSES_ANALYSIS_AARCH64_H

#include "passes/analysis/Work.h"

#include "llvm/IR/IntrinsicInst.h"

namespace loopreport::aarch64 {

/// Adds the arithmetic of \p Call, an `llvm.aarch64.*` intrinsic, to \p Done.
void addArithmetic(const llvm::IntrinsicInst &Call, Work &Done);

std::optional<Access> access(const llvm::IntrinsicInst &Call);

unsigned vectorBits(llvm::StringRef Features);

} // namespace loopreport::aarch64

#endif // LOOPREPORT_PASSES_ANALYSIS_AARCH64_H
