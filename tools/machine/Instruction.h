//===- Instruction.h - One decoded instruction ------------------*- C++ -*-===//
//
// What the analyses need to know of it, in terms that fit any instruction set.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_INSTRUCTION_H
#define LOOPREPORT_TOOLS_MACHINE_INSTRUCTION_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCInst.h"

#include <array>
#include <optional>

namespace loopreport::machine {

/// A whole register, whichever part of it an instruction names.
using Reg = uint8_t;
inline constexpr Reg NoReg = 0;
inline constexpr Reg StackPointer = 1;
inline constexpr Reg FramePointer = 2;
/// General registers run from StackPointer up to this one.
inline constexpr Reg LastGeneral = 32;
/// In a Formula, the instruction's memory operand.
inline constexpr Reg InMemory = 33;
inline constexpr Reg Flags = 34;
/// Vector, mask and matrix registers follow.
inline constexpr Reg FirstVector = 35;
inline constexpr unsigned NumRegs = 96;

inline bool isGeneral(Reg R) { return R != NoReg && R <= LastGeneral; }

enum class Flow : uint8_t { Next, Branch, Jump, Call, Return, Trap };

enum class Operation : uint8_t {
  /// Padding and hints.
  Nop,
  /// Tells the core that it waits in a spin loop.
  Pause,
  CompareAndSwap,
  Other,
  /// A copy, load or store, perhaps widened or broadcast.
  Move,
  /// Sets a register without reading it.
  Zero,
  /// Sets only flags.
  Compare,
  IntegerAdd,
  IntegerMultiply,
  IntegerDivide,
  IntegerOther,
  /// Bitwise, so it serves scalars in vector registers too.
  Logic,
  Select,
  MinMax,
  FpAdd,
  FpMultiply,
  Fma,
  FpDivide,
  FpSquareRoot,
  FpReciprocal,
  FpConversion,
  FpOther,
  DotProduct,
  Matrix,
  Shuffle,
  Gather,
  Scatter,
};

/// At Base + Index x Scale + Offset. An address relative to the instruction is
/// all in Offset.
struct MemoryOperand {
  Reg Base = NoReg;
  Reg Index = NoReg;
  uint8_t Scale = 1;
  int64_t Offset = 0;
  uint16_t Bytes = 0;
  bool Loads = false;
  bool Stores = false;
  bool ThreadLocal = false;
  /// Whether the instruction faults unless the address is aligned.
  bool Aligned = false;
};

/// The integer that an instruction computes, taking it that nothing wraps.
struct Formula {
  enum class Kind : uint8_t {
    Unknown,
    /// The sum of the terms and Constant.
    Sum,
    /// The product of the two terms, or something that grows as it does, plus
    /// the instruction's Addend.
    Product,
    /// The first term, shifted by Constant bits.
    ShiftRight,
    /// The bits of the first term that the second, or else Constant, has.
    Flip,
  };
  struct Term {
    Reg Register = NoReg;
    int64_t Times = 1;
    /// Whether a narrower value is widened with its sign, where that is known.
    bool Signed = false;
  };

  Kind Type = Kind::Unknown;
  Reg Into = NoReg;
  std::array<Term, 2> Terms = {};
  int64_t Constant = 0;
};

/// Unrolled code may add to a counter whose low bits are zero by an `or`.
inline bool isOrForAdd(int64_t Bits) { return Bits > 0 && Bits <= 255; }

/// What an access adds to its base register.
struct Stride {
  Reg By = NoReg;
  int64_t Constant = 0;
};

struct Instruction {
  llvm::MCInst Encoded;
  uint64_t Address = 0;
  uint8_t Size = 0;
  Flow Goes = Flow::Next;
  /// 0 if it goes through a register or memory.
  uint64_t Target = 0;

  Operation Does = Operation::Other;
  /// Whether it works in the floating-point and vector unit.
  bool Vector = false;
  bool Floating = false;
  bool Packed = false;
  bool Masked = false;
  /// Whether the plugin added it, to find the thread's counters or to count in
  /// a register.
  bool AddedByPlugin = false;
  /// Whether it has the form with which the plugin counts in a register.
  bool MayTally = false;
  /// The bits of data that it works on, and of one lane of that data.
  uint16_t Bits = 0;
  uint8_t LaneBits = 0;
  /// The vector width of the oldest CPUs that have it; 0 for general code.
  uint16_t NeedsBits = 0;

  std::optional<MemoryOperand> Memory;
  /// Reads leaves out the registers of Memory.
  llvm::SmallVector<Reg, 4> Reads;
  llvm::SmallVector<Reg, 4> Writes;
  /// What a multiply-add adds to.
  Reg Addend = NoReg;
  Formula Result;
  /// What it adds to the stack pointer, if that is a constant.
  int64_t StackMove = 0;
  /// Its base is then in neither Reads nor Writes.
  std::optional<Stride> BaseStep;
  /// The general register of the second half of Memory, if that is a pair.
  Reg Paired = NoReg;
  /// The address whose last part it adds, where one takes several instructions.
  uint64_t Completes = 0;

  uint64_t end() const { return Address + Size; }
  bool loads() const { return Memory && Memory->Loads; }
  bool stores() const { return Memory && Memory->Stores; }
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_INSTRUCTION_H
