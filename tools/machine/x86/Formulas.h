//===- Formulas.h - The integers that x86 computes --------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_FORMULAS_H
#define LOOPREPORT_TOOLS_MACHINE_X86_FORMULAS_H

#include "tools/machine/Instruction.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace loopreport::machine::x86 {

/// The instructions that compilers build addresses with.
enum class Arithmetic : uint8_t {
  None,
  Copy,
  Add,
  Subtract,
  Increment,
  Decrement,
  Negate,
  Not,
  Or,
  Xor,
  Multiply,
  ShiftLeft,
  ShiftRight,
};

Arithmetic arithmeticOf(llvm::StringRef Mnemonic);

/// A register, InMemory, or else a constant.
struct Source {
  Reg From = NoReg;
  int64_t Constant = 0;
};

Formula formulaOf(Arithmetic Does, Reg Reg, llvm::ArrayRef<Source> Sources);

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_FORMULAS_H
