//===- Trace.h - What each instruction's integers are -----------*- C++ -*-===//
//
// One symbolic pass over a function follows its general registers and the
// fixed places of its frame, so that a spilled pointer is still known.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_TRACE_H
#define LOOPREPORT_TOOLS_MACHINE_TRACE_H

#include "tools/machine/Nest.h"
#include "tools/machine/Symbols.h"

namespace loopreport::machine {

struct Traced {
  /// The address of its memory operand, without any vector index.
  Value Address;
  /// A number from 1 for a fixed place in the frame; otherwise 0.
  uint32_t Slot = 0;
  /// The general registers and the memory that it reads, as data.
  llvm::SmallVector<Value, 2> Inputs;
  /// What it leaves in Formula::Into.
  Value Result;
};

/// One for each instruction. \p Unknowns starts empty, and the symbol with a
/// general register's number is what that register holds at the entry.
std::vector<Traced> trace(const ControlFlow &Function, const Nest &Loops,
                          Symbols &Unknowns);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_TRACE_H
