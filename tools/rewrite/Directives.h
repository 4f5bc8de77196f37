//===- Directives.h - The pragmas that stand before a loop ------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_DIRECTIVES_H
#define LOOPREPORT_TOOLS_REWRITE_DIRECTIVES_H

#include "tools/rewrite/Reader.h"

namespace loopreport::rewrite {

/// What might govern a loop in some build. It is read from the file's tokens,
/// since the AST lacks what this build's `#if` and flags leave out.
struct Directives {
  /// The one kind that a rewrite can keep, in the file's own bytes.
  llvm::StringRef ParallelFor = {};
  /// The names in its `private` and `firstprivate` clauses.
  std::set<llvm::StringRef> Private = {};
  /// Whether there is another pragma for loops, or a macro that may hold one.
  bool HasOthers = false;
  /// Whether one of them, or such a macro, may say how to optimize the loop.
  bool SteersOptimizer = false;
  /// How many loops they may take in, as with `collapse`.
  size_t Depth = 1;
  /// The offset of the end of the last token that is in no directive.
  size_t EndOfCode = 0;
};

/// It reads from the offset From in the file of the Loop.
Directives directivesBefore(const clang::ASTContext &Ast,
                            clang::SourceLocation Loop, size_t From = 0);
Directives directivesBefore(const LoopSite &Site);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_DIRECTIVES_H
