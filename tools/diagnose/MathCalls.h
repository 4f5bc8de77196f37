//===- MathCalls.h - Flags that speed up floating-point math ----*- C++ -*-===//
//
// The narrowest means come first. A flag that changes more than rounding is
// named with all that it changes.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H

#include "tools/diagnose/Fixes.h"

namespace loopreport::diagnose {

/// Flags that reach a vector math library with no edit; empty if none is safe.
Advice vectorMathFlags(const RuleContext &C);

/// How to turn a call of \p Name, such as `floor`, into instructions.
Advice instructionAdvice(const RuleContext &C, llvm::StringRef Name);

/// How to call a vector form of \p Name; empty if the compiler has none.
Advice vectorMathAdvice(const RuleContext &C, llvm::StringRef Name);

/// How to vectorize a floating-point minimum or maximum. \p Level is an
/// optimization flag that it also needs, with a space after it.
Advice extremumAdvice(const RuleContext &C, llvm::StringRef Level);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H
