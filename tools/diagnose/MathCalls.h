//===- MathCalls.h - Flags that speed up floating-point math ----*- C++ -*-===//
//
// The narrowest means come first. A flag that changes more than rounding is
// named with all that it changes.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H

#include "tools/diagnose/Case.h"

namespace loopreport::diagnose {

/// Whether the loop's file tests for NaN or infinity, or uses them as values.
bool usesNonFiniteValues(const Case &C);

/// How to turn a call of \p Name, such as `floor`, into instructions.
std::string instructionAdvice(const Case &C, llvm::StringRef Name);

/// How to call a vector form of \p Name; empty if the compiler has none.
std::string vectorMathAdvice(const Case &C, llvm::StringRef Name);

/// How to vectorize a floating-point minimum or maximum. \p Level is an
/// optimization flag that it also needs, with a space after it.
std::string extremumAdvice(const Case &C, llvm::StringRef Level);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H
