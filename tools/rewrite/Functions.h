//===- Functions.h - Calls that only compute a value ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FUNCTIONS_H
#define LOOPREPORT_TOOLS_REWRITE_FUNCTIONS_H

#include "clang/AST/Decl.h"

namespace loopreport::rewrite {

/// Whether its result rests only on its arguments, which are numbers, and it
/// stores nothing. The `errno` of a math function does not count.
bool isPure(const clang::FunctionDecl &Callee);
/// Whether a call of that pure function takes more than an instruction or two.
bool isCostly(const clang::FunctionDecl &Callee);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_FUNCTIONS_H
