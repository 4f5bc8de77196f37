//===- PragmaPlace.h - Where a loop takes a pragma --------------*- C++ -*-===//
//
// A pragma goes on a line of its own, after the directives that the loop has:
//
//     if (n) for (...)     becomes     if (n)
//                                        #pragma clang loop unroll_count(4)
//                                        for (...)
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_PRAGMAPLACE_H
#define LOOPREPORT_TOOLS_REWRITE_PRAGMAPLACE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace clang {
class ASTContext;
} // namespace clang

namespace loopreport::rewrite {

/// Before, the pragma and After replace Length bytes at Offset.
struct PragmaPlace {
  size_t Offset = 0;
  size_t Length = 0;
  std::string Before;
  std::string After;
};

/// For the loop that starts at that line and column, or whose directive does.
/// It throws a Refusal if the loop can take no pragma.
PragmaPlace pragmaPlaceAt(clang::ASTContext &Ast, llvm::StringRef File,
                          unsigned Line, unsigned Column);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_PRAGMAPLACE_H
