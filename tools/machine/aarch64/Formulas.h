//===- Formulas.h - The integers that AArch64 computes ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_AARCH64_FORMULAS_H
#define LOOPREPORT_TOOLS_MACHINE_AARCH64_FORMULAS_H

#include "tools/machine/aarch64/Operands.h"

namespace loopreport::machine::aarch64 {

/// For an instruction without vectors. SVE's counts of lanes are constants,
/// given ScalableBits.
Formula formulaOf(const Instruction &I, llvm::StringRef Mnemonic,
                  const Operands &Operands, unsigned ScalableBits);

} // namespace loopreport::machine::aarch64

#endif // LOOPREPORT_TOOLS_MACHINE_AARCH64_FORMULAS_H
