//===- Pointers.h - The variables that streams start from -------*- C++ -*-===//
//
// DWARF says which register or argument holds a variable at some address, and
// the machine code says what value is there. A variable leads to a stream if
// the stream's address starts from the same unknown pointer.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_POINTERS_H
#define LOOPREPORT_TOOLS_BINARY_POINTERS_H

#include "tools/binary/DebugInfo.h"

namespace loopreport::binary {

/// Sets Stream::Variables in \p Loops, which were read from \p Code.
void findStreamVariables(llvm::MutableArrayRef<machine::AnalysedLoop> Loops,
                         machine::Function &Code, const FunctionSource &Source);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_POINTERS_H
