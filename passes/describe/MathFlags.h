//===- MathFlags.h - The math flags that a function shows -------*- C++ -*-===//
//
// Clang does not tell a plugin its command line, but these flags leave marks in
// the IR.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_MATHFLAGS_H
#define LOOPREPORT_PASSES_DESCRIBE_MATHFLAGS_H

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace loopreport {

/// Such as "-fno-math-errno -fveclib". The IR does not name the vector library.
std::string mathFlagsOf(const llvm::Function &F);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_MATHFLAGS_H
