//===- Producer.h - How DWARF says that code was built ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_BINARY_PRODUCER_H
#define LOOPREPORT_TOOLS_BINARY_PRODUCER_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace loopreport::binary {

/// As in facts::Function; each is empty or 0 if unknown.
struct Producer {
  std::string Compiler;
  std::string OptLevel;
  std::string TargetCPU;
  uint32_t TargetVectorBits = 0;
  /// The switches, as the compiler lists them.
  std::string Flags = {};
};

/// GCC lists its switches after its name, and Clang does so with
/// -grecord-command-line.
Producer parseProducer(llvm::StringRef Text);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_PRODUCER_H
