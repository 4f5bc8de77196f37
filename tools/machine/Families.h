//===- Families.h - Tables of mnemonics -------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_FAMILIES_H
#define LOOPREPORT_TOOLS_MACHINE_FAMILIES_H

#include "tools/machine/Instruction.h"
#include "tools/support/Strings.h"

namespace loopreport::machine {

/// By the starts of mnemonics.
struct Family {
  Operation Does;
  llvm::StringLiteral Starts;
};

/// The first row that matches is used.
inline Operation lookUp(llvm::ArrayRef<Family> Families,
                        llvm::StringRef Mnemonic, Operation Otherwise) {
  for (const Family &Family : Families)
    if (startsAsOneOf(Mnemonic, Family.Starts))
      return Family.Does;
  return Otherwise;
}

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_FAMILIES_H
