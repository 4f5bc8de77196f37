//===- Code.h - The code that a trace has reached ---------------*- C++ -*-===//
//
// Each time a Block runs, its translation appends one record to the trace: the
// block's index, then the words of each of its Operands.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_CODE_H
#define LOOPREPORT_TOOLS_EXPLAIN_CODE_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace loopreport::explain {

/// A memory operand of an instruction, and how the trace records it.
struct Operand {
  enum class Kind : uint8_t {
    /// Its address.
    Plain,
    /// The same, relative to the thread's local storage.
    ThreadLocal,
    /// Its base address, a bit for each lane that is on, and the indices.
    Gather,
    /// Its first address, and the number of elements.
    String,
  };
  static constexpr unsigned GatherWords = 2 + 8;

  unsigned words() const {
    if (Is == Kind::Gather)
      return GatherWords;
    return Is == Kind::String ? 2 : 1;
  }

  uint64_t Instruction = 0;
  Kind Is = Kind::Plain;
  /// Bits of format::TracedAccess::Flag.
  uint32_t Flags = 0;
  /// Of one element.
  uint16_t Bytes = 0;
  /// These three are a gather's.
  uint8_t Lanes = 0;
  uint8_t IndexBytes = 0;
  uint8_t Scale = 0;
};

/// Instructions that run one after another. Blocks may overlap, where code
/// jumps into the middle of one.
struct Block {
  enum class Ending : uint8_t { Other, Branch, IndirectJump, Pause };

  uint64_t Address = 0;
  uint64_t End = 0;
  llvm::SmallVector<uint64_t, 8> Instructions;
  llvm::SmallVector<Operand, 4> Operands;
  Ending Ends = Ending::Other;
  /// The bytes at its start that a jump could replace, because they would run
  /// as well elsewhere; 0 if there are too few.
  uint8_t MovableBytes = 0;
  /// If those end in a call, which is then of 5 bytes, the function's address.
  uint64_t MovableCallee = 0;
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_CODE_H
