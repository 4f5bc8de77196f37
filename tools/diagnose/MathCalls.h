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

inline constexpr llvm::StringLiteral ErrnoProviso =
    "; math functions then do not set errno";

/// Flags that reach a vector math library with no edit; empty if none is safe.
Advice vectorMathFlags(const RuleContext &C);

/// How to turn a call of \p Name, such as `floor`, into instructions.
Advice instructionAdvice(const RuleContext &C, llvm::StringRef Name);

/// Whether the loop's compiler can call a vector form of that function.
bool hasVectorForm(const RuleContext &C, const Callee &To);
/// Whether the flags already let it.
bool vectorMathIsOn(const RuleContext &C);
/// How to call vector forms of those of \p Callees that have one.
Advice vectorMathAdvice(const RuleContext &C, llvm::ArrayRef<Callee> Callees);
/// What the vector form of \p Name gains over it.
double vectorMathGain(const RuleContext &C, llvm::StringRef Name);
/// What vectorizing gains on the loop's own work, once its calls allow that.
report::Figure gainBesideCalls(const RuleContext &C);

/// How to vectorize a floating-point minimum or maximum. \p Level is an
/// optimization flag that it also needs, with a space after it.
Advice extremumAdvice(const RuleContext &C, llvm::StringRef Level);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_MATHCALLS_H
