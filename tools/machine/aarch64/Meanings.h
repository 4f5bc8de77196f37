//===- Meanings.h - What an AArch64 instruction does ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_AARCH64_MEANINGS_H
#define LOOPREPORT_TOOLS_MACHINE_AARCH64_MEANINGS_H

#include "tools/machine/aarch64/Operands.h"

namespace loopreport::machine::aarch64 {

/// Fills in its operation, its kind of data, its memory operand and its addend.
void readMeaning(Instruction &I, llvm::StringRef Mnemonic,
                 const Operands &Operands, unsigned ScalableBits);

/// LLVM's name for the opcode that Isa::standIn() gives; empty if there is
/// none.
std::string standInName(Operation Operation, unsigned LaneBits, unsigned Bits,
                        bool Stores);

} // namespace loopreport::machine::aarch64

#endif // LOOPREPORT_TOOLS_MACHINE_AARCH64_MEANINGS_H
