//===- Mnemonics.h - What each x86 mnemonic does ----------------*- C++ -*-===//
//
// LLVM installs no list of its x86 opcodes, so they are told by their names in
// Intel's syntax, which are regular.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_MNEMONICS_H
#define LOOPREPORT_TOOLS_MACHINE_X86_MNEMONICS_H

#include "tools/machine/Instruction.h"

#include "llvm/ADT/StringRef.h"

namespace loopreport::machine::x86 {

struct Meaning {
  Operation Does = Operation::Other;
  bool Floating = false;
  bool Packed = false;
  /// 0 if the mnemonic does not say.
  uint8_t LaneBits = 0;
};

Meaning generalMeaning(llvm::StringRef Mnemonic);
Meaning x87Meaning(llvm::StringRef Mnemonic);
/// SSE to AVX-512, and AMX. Mnemonic lacks the `v` of its VEX form.
Meaning vectorMeaning(llvm::StringRef Mnemonic, bool FromMemory);

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_MNEMONICS_H
