//===- Reductions.h - Statements that only accumulate -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_REDUCTIONS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_REDUCTIONS_H

#include "tools/diagnose/dependence/Syntax.h"

#include "llvm/ADT/DenseMap.h"

namespace loopreport::dependence {

/// OpenMP's operator for each node that names the target of a reduction.
using ReductionMarks = llvm::DenseMap<const Node *, llvm::StringRef>;

/// Marks the `x`s of a statement like `x += y`, `x = max(x, y)` or
/// `if (y > x) x = y`.
void markReduction(const Node &Statement, bool Fortran, ReductionMarks &Marks);

/// "max" or "min" if `Test ? Taken : Kept` computes that; otherwise empty.
llvm::StringRef extremumFor(const Node &Test, const Node &Taken,
                            const Node &Kept);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_REDUCTIONS_H
