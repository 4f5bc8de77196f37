//===- Reader.h - From a `do` loop to a Nest --------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_READER_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_READER_H

#include "tools/rewrite/Nest.h"
#include "tools/rewrite/fortran/Declarations.h"
#include "tools/rewrite/fortran/Source.h"

namespace loopreport::rewrite::fortran {

/// A Nest, and where its parts stand in the source.
struct SourceNest {
  Nest Loops;
  /// The `do` statement for each counter, and the loop that it was read as.
  std::map<SymbolId, std::pair<const SourceStatement *, Node>> Headers;
  /// The source of each of Nest::Statements. A block `if` has several.
  std::vector<SourceStatements> Statements;
  /// Why no bounds may be written but the source's own; empty if they may.
  std::string WhyNoNewBounds;
};

/// Throws a Refusal if a directive may apply to the nest at \p Outermost, or if
/// its lines hold anything else. This needs no declarations.
void checkSurroundings(const Source &File, SourceStatements Procedure,
                       const SourceStatement &Outermost);

/// Throws a Refusal unless the Nest shows all that the order of its iterations
/// can change.
SourceNest readNest(const Source &File, SourceStatements Procedure,
                    const SourceStatement &Outermost,
                    const Declarations &Names);

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_READER_H
