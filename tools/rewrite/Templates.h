//===- Templates.h - Choosing one instance of a template --------*- C++ -*-===//
//
// A proof holds for the instance that was read. Other files may make other
// instances of a header's template, so the rewrite stands under a test:
//
//     if constexpr (std::is_same_v<Real, float> && Rank == 2)
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_TEMPLATES_H
#define LOOPREPORT_TOOLS_REWRITE_TEMPLATES_H

#include "clang/AST/Decl.h"

namespace loopreport::rewrite {

/// A condition that holds for that instance alone. It throws a Refusal if there
/// is none.
std::string instanceTestFor(const clang::FunctionDecl &Instance);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_TEMPLATES_H
