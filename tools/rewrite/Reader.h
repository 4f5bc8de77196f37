//===- Reader.h - From source to a nest -------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_READER_H
#define LOOPREPORT_TOOLS_REWRITE_READER_H

#include "tools/rewrite/Nest.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

#include <variant>

namespace loopreport::rewrite {

/// A loop, and where it stands.
struct LoopSite {
  const clang::ForStmt *Loop = nullptr;
  const clang::Stmt *Parent = nullptr;
  const clang::FunctionDecl *Function = nullptr;
};

/// What the AST does not say of a build.
struct Environment {
  bool HasStrictAliasing = true;
  /// Says whether a macro is undefined, or defined anew, anywhere.
  std::function<bool(llvm::StringRef)> IsRedefined;
};

/// Reads the last of \p Sites, of which each is within the one before: as it
/// stands, with its tests of counters as nodes, and with the loops next to it.
std::vector<std::variant<Nest, Refusal>>
readNests(llvm::ArrayRef<LoopSite> Sites, const Environment &Build);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_READER_H
