//===- Interchange.h - Reordering Fortran's `do` loops ----------*- C++ -*-===//
//
// Fortran's first subscript is the one with unit stride, so
//
//     do j = 1, n                     ! Make the loop over i the innermost.
//       do i = 1, n                   do j = 1, n
//         c(i, j) = 0          to       do i = 1, n; c(i, j) = 0; end do
//         do k = 1, n                   do k = 1, n
//           c(i, j) = ...                 do i = 1, n
//
// The transformations and the proof are those for C. No guard is needed, since
// the language forbids arguments to overlap if one of them is written.
//
//   Source.h        a file's statements, and the procedure at a line
//   Compiler.h      asks the user's compiler for Declarations.h
//   Reader.h        a loop to a Nest, with Evaluator.h and Liveness.h
//   Writer.h        a Nest to source
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_INTERCHANGE_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_INTERCHANGE_H

#include "tools/rewrite/Recipes.h"

namespace loopreport::rewrite::fortran {

/// For the nests around \p Line of the file at \p Path. \p Command is that of
/// `f951`, of `flang -fc1` or of a driver, for the working directory.
Answer interchangesAt(llvm::ArrayRef<std::string> Command, llvm::StringRef Path,
                      unsigned Line, const Settings &With);

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_INTERCHANGE_H
