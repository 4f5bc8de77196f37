//===- Macros.h - Expanding the macros of C and C++ -------------*- C++ -*-===//
//
// The build's -D options are not known, so no condition is evaluated. A
// constant that a condition chooses stays a name. Any other macro with several
// definitions expands to a call of EitherMacro with them all.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_MACROS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_MACROS_H

#include "tools/diagnose/dependence/Syntax.h"

#include "llvm/ADT/StringMap.h"

namespace loopreport::dependence {

inline constexpr llvm::StringLiteral EitherMacro = "one_of_its_definitions";

struct Macro {
  bool TakesArguments = false;
  /// Whether it stands under an `#if` other than its header's guard.
  bool Conditional = false;
  std::vector<llvm::StringRef> Parameters;
  std::vector<Token> Body;
};

using Macros = llvm::StringMap<std::vector<Macro>>;

Macros readMacros(llvm::ArrayRef<llvm::StringRef> Lines);

/// The tokens of a macro's body take the position of its use.
std::vector<Token> expandMacros(Span Tokens,
                                llvm::ArrayRef<const Macros *> Tables);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_MACROS_H
