//===- Operands.h - An instruction, as it is printed ------------*- C++ -*-===//
//
// LLVM's operands do not say which are addresses, lanes or shifts. The text
// does, and its aliases name what compilers mean: `mov`, `cmp`, `lsl`, `mul`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_AARCH64_OPERANDS_H
#define LOOPREPORT_TOOLS_MACHINE_AARCH64_OPERANDS_H

#include "tools/machine/Instruction.h"

#include "llvm/ADT/StringRef.h"

namespace loopreport::machine::aarch64 {

inline constexpr Reg FirstPredicate = FirstVector + 32;

/// From a name in either case, such as `w3`, `sp` or `z7`. NoReg for `xzr`.
Reg registerNamed(llvm::StringRef Name);

struct Operand {
  enum class Kind : uint8_t {
    General,
    Vector,
    Predicate,
    Number,
    Address,
    Word
  };

  Kind Type = Kind::Word;
  llvm::StringRef Text;
  /// The first, if it is a list of Count.
  Reg Named = NoReg;
  uint8_t Count = 1;
  /// Of each register, or of the one lane that it picks.
  uint16_t Bits = 0;
  /// 0 for a whole register that has no arrangement.
  uint8_t LaneBits = 0;
  bool Scalable = false;
  bool PicksLane = false;
  /// Also the amount of a shift or extension.
  int64_t Number = 0;

  bool isPacked() const { return Type == Kind::Vector && Bits > LaneBits; }
};

using Operands = llvm::SmallVector<Operand, 5>;

/// ScalableBits is the width of SVE's vectors.
Operands parseOperands(llvm::StringRef Text, unsigned ScalableBits);

/// Of the lanes that `b`, `h`, `s` or `w`, `d` and `q` stand for; otherwise 0.
uint8_t bitsOf(char Letter);

} // namespace loopreport::machine::aarch64

#endif // LOOPREPORT_TOOLS_MACHINE_AARCH64_OPERANDS_H
