//===- Variables.h - How a function uses its variables ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_VARIABLES_H
#define LOOPREPORT_TOOLS_REWRITE_VARIABLES_H

#include "clang/AST/Decl.h"

#include <set>

namespace loopreport::rewrite {

using VariableSet = std::set<const clang::VarDecl *>;

struct VariableUses {
  VariableSet Named;
  VariableSet Assigned;
  VariableSet Declared;
  /// Those that a pointer, a reference or a lambda may reach.
  VariableSet Escaping;
  /// The members, enumerators and functions that it names as it does variables.
  std::set<std::string> OtherNames;
};

/// Null unless \p Value is just a variable's name.
const clang::VarDecl *variableNamed(const clang::Expr *Value);

/// Whether it is an automatic variable whose declaration does no more than give
/// it a value.
bool isPlainLocal(const clang::VarDecl &Variable);
void addUses(const clang::Stmt *Code, VariableUses &Uses);
VariableUses usesIn(const clang::Stmt *Code);

/// Whether the function may read the value that \p Loop leaves in \p Variable.
bool isLiveAfter(const clang::VarDecl &Variable, const clang::Stmt &Loop,
                 const clang::FunctionDecl &Function);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_VARIABLES_H
