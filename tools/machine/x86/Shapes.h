//===- Shapes.h - An instruction's kinds of operand -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_SHAPES_H
#define LOOPREPORT_TOOLS_MACHINE_X86_SHAPES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace loopreport::machine::x86 {

/// `addq_IMM_GPR` for `addq $8, %rax`, and `add_GPR_IMM` for `add rax, 8`.
std::string shapeOf(llvm::StringRef Printed, bool HasTarget);

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_SHAPES_H
