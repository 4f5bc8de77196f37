//===- Expression.h - DWARF expressions in frame rules ----------*- C++ -*-===//
//
// They describe PLT entries, signal frames and realigned stacks.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_UNWIND_EXPRESSION_H
#define LOOPREPORT_RUNTIME_UNWIND_EXPRESSION_H

#include "runtime/unwind/Cursor.h"

#include <optional>

namespace loopreport::rt {

/// Evaluates the expression that follows its length at Code, with Cfa on the
/// stack if there is one. Branches are not supported, so it always ends.
std::optional<uintptr_t> evaluate(Cursor Code, std::optional<uintptr_t> Cfa,
                                  const machine::Registers &Regs,
                                  CheckedMemory &Memory);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_UNWIND_EXPRESSION_H
