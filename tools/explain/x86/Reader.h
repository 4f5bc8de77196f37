//===- Reader.h - Instructions, as a translation needs them -----*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_X86_READER_H
#define LOOPREPORT_TOOLS_EXPLAIN_X86_READER_H

#include "tools/explain/Code.h"
#include "tools/explain/x86/Assembler.h"
#include "tools/machine/Isa.h"

namespace loopreport::explain::x86 {

struct Original {
  enum class Treatment : uint8_t {
    /// It is copied, after the code that records its operands.
    Copy,
    /// `syscall`, which is copied but uses registers that a block may borrow.
    SystemCall,
    /// `pause`, which lets another thread run.
    Yield,
    /// It goes elsewhere, as Decoded.Goes says.
    Transfer,
    /// The thread's trace ends here.
    Unsupported,
  };

  /// LLVM decodes `lock` as an instruction of its own. Bytes includes it, and
  /// Decoded is what follows it.
  machine::Instruction Decoded;
  llvm::SmallVector<uint8_t, 16> Bytes;
  Treatment Gets = Treatment::Copy;
  /// A bit for each general register that it names or uses.
  uint16_t Uses = 0;
  llvm::SmallVector<Operand, 2> Operands;

  /// If it refers to an address relative to itself: that address, and the same
  /// instruction with that address in the register Base instead.
  uint64_t Absolute = 0;
  Gpr Base = NoGpr;
  llvm::SmallVector<uint8_t, 16> Rebased;

  bool isRelative() const { return Base != NoGpr; }
};

/// NoGpr for anything but the 16 general registers.
Gpr gprOf(machine::Reg Register);

/// Decodes the instruction at the start of \p Bytes.
Original readInstruction(machine::Isa &Isa, llvm::ArrayRef<uint8_t> Bytes,
                         uint64_t Address);

} // namespace loopreport::explain::x86

#endif // LOOPREPORT_TOOLS_EXPLAIN_X86_READER_H
