//===- Marked.h - The measured region of a sweep's kernel -------*- C++ -*-===//
//
// marta_wrapper.h puts a symbol at each end of a step.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_MARKED_H
#define LOOPREPORT_TOOLS_BINARY_MARKED_H

#include "tools/machine/Isa.h"

#include "llvm/Support/Error.h"

namespace loopreport::binary {

/// The instructions of a step in the program at Path: of one copy, if the
/// compiler made several.
llvm::Expected<std::vector<machine::Instruction>>
readMarkedStep(llvm::StringRef Path, machine::Isa &Set);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_MARKED_H
