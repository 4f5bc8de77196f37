//===- Assembly.h - The work of inline assembly -----------------*- C++ -*-===//
//
// Eigen, for one, writes its multiply-adds as
//
//     call asm "vfmadd231ps $1, $2, $0", "=x,x,x,0"(<8 x float> ...)
//
// The text is split into instructions here, and each instruction set says what
// they do. Only straight code is understood: a jump, a macro or an unknown
// mnemonic makes the work of the whole call unknown.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_ASSEMBLY_H
#define LOOPREPORT_PASSES_ANALYSIS_ASSEMBLY_H

#include "passes/analysis/Work.h"

#include "llvm/IR/InstrTypes.h"

namespace loopreport {

struct AsmOperand {
  /// As written, in lower case: `%ymm3`, `8($1)`, `${0:x}`.
  llvm::StringRef Text;
  /// The type of the value or the memory, if Text begins with a numbered
  /// operand.
  llvm::Type *Type = nullptr;
  bool InMemory = false;
};

struct AsmInstruction {
  llvm::StringRef Mnemonic;
  llvm::SmallVector<AsmOperand, 4> Operands;
};

/// Absent unless every instruction of \p Call is understood.
std::optional<Work> assemblyWork(const llvm::CallBase &Call);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_ANALYSIS_ASSEMBLY_H
