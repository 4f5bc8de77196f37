//===- Fixes.h - The flags and pragmas that rules offer ---------*- C++ -*-===//
//
// Each is defined here once, with its words, its safety and its assumptions,
// for the rules and for `tune`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_FIXES_H
#define LOOPREPORT_TOOLS_DIAGNOSE_FIXES_H

#include "tools/diagnose/Advice.h"
#include "tools/diagnose/RuleContext.h"

namespace loopreport::diagnose {

/// The values of Fix::FlagGroup that `tune` treats in a way of their own.
inline constexpr llvm::StringLiteral TargetGroup = "target";
inline constexpr llvm::StringLiteral LinkGroup = "link";
inline constexpr llvm::StringLiteral OrderGroup = "order";

/// A fix with no words and no change. Adding it to another says what that
/// assumes, or that only rounding may change.
report::Fix assuming(llvm::StringRef Assumption);
report::Fix
rounding(llvm::StringRef What = "the last bits of results may change");
report::Fix assumingNoOverlap();
report::Fix assumingNoErrno();
report::Fix assumingNoExceptionFlags();
report::Fix assumingFiniteValues();
report::Fix reorderingSums();

/// "compile with `FLAGS`". By itself it keeps every result.
report::Fix compileWith(llvm::StringRef Flags, llvm::StringRef Group = "");
/// The same with no words, for a sentence that names them in another way.
report::Fix withFlags(llvm::StringRef Flags, llvm::StringRef Group = "");
Advice forThisCpu(llvm::StringRef Flags);
Advice withoutErrno();
Advice withVectorMath(const RuleContext &C);
Advice withReassociation(llvm::StringRef Level = "");
/// "; also compile with ..." if needsManyOverlapTests(); otherwise empty.
Advice withOverlapTests(const RuleContext &C);
Advice withReciprocals(const RuleContext &C);

/// "add `#pragma ...` before the loop at line 11"
report::Fix addPragma(const RuleContext &C, llvm::StringRef Pragma);
/// The same for `omp simd` with \p Clauses, and the flag that it needs.
Advice addSimd(const RuleContext &C, llvm::StringRef Clauses);
/// The same for `#pragma clang loop`; empty for another compiler.
Advice addHint(const RuleContext &C, facts::Hint Given);
/// Only the hint, with what it assumes of that loop.
report::Fix withHint(const RuleContext &C, facts::Hint Given);

/// \p Words, and the change that they describe.
report::Fix byHand(std::string Words, report::ManualChange Change);

/// To declare those parameters as `restrict`.
Advice restrictAdvice(const RuleContext &C,
                      llvm::ArrayRef<std::string> Parameters);

bool hasFloatingSum(const RuleContext &C);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_FIXES_H
