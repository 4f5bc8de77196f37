//===- Extents.h - The least and greatest values within a nest --*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_EXTENTS_H
#define LOOPREPORT_TOOLS_REWRITE_EXTENTS_H

#include "tools/rewrite/Proof.h"

namespace loopreport::rewrite {

/// From the first subscript of an array that may be used, to after the last.
struct Extent {
  Polynomial Begin;
  Polynomial End;
};

/// These are polynomials in the parameters, and may be wider than the truth.
std::vector<Extent> extentsOf(const Nest &Loops, size_t Array, bool OfColumns,
                              Prover &Proof);
Polynomial greatestOf(const Nest &Loops, const Polynomial &Value);
/// The same nest, with a new parameter for where each loop with a step ends.
Nest withLastSteps(Nest Loops);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_EXTENTS_H
