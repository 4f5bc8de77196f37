//===- Subscripts.h - Making subscripts linear ------------------*- C++ -*-===//
//
// isl reasons about linear functions, and `a[i * n + j]` is none. So it is read
// as `a[i][j]` with rows of length `n`, which is right as long as `0 <= j < n`.
// The proof shows that, or the rewritten nest tests it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_SUBSCRIPTS_H
#define LOOPREPORT_TOOLS_REWRITE_SUBSCRIPTS_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

/// Splits the subscripts of flat arrays by their Storage::Steps.
void delinearize(Nest &Loops);

/// Gives each local that every iteration of a loop sets anew the counters of
/// that loop and those around it as subscripts, so that it ties no two
/// iterations together.
void findPrivateScalars(Nest &Loops);

bool hasCounter(const Nest &Loops, const Polynomial &Value);
/// Whether no counter is multiplied by another symbol.
bool isLinear(const Nest &Loops, const Polynomial &Value);

/// Whether all its coefficients and symbols are known to be at least 0.
bool isNeverNegative(const Nest &Loops, const Polynomial &Value);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_SUBSCRIPTS_H
