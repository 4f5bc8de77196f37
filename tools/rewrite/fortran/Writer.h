//===- Writer.h - From a Nest to Fortran ------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_WRITER_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_WRITER_H

#include "tools/rewrite/fortran/Reader.h"

namespace loopreport::rewrite::fortran {

/// The text of \p Changed, whose loops are those of \p Original, split and in
/// another order. It starts with \p Comment, at the first `do` statement's
/// column. Throws a Refusal if a statement would go past \p LongestLine.
std::string write(const Source &File, const SourceNest &Original,
                  const Nest &Changed, llvm::StringRef Comment,
                  size_t LongestLine);

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_WRITER_H
