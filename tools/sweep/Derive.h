//===- Derive.h - The columns that expressions give -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_DERIVE_H
#define LOOPREPORT_TOOLS_SWEEP_DERIVE_H

#include "tools/sweep/Spec.h"
#include "tools/sweep/Tools.h"

namespace loopreport::sweep {

/// Each point's FLOPs in a step, if the file gives them.
inline constexpr llvm::StringLiteral FlopsColumn = "flops_per_step";

/// Adds the derived columns that need no measurement. It also evaluates the
/// other derived columns on dummy values of the Measured ones, so that a
/// mistake shows before anything runs.
llvm::Error deriveEarly(const Spec &Spec, Table &Into,
                        llvm::ArrayRef<std::string> Measured, Tools &With);

/// Adds the derived columns that need measurements. Where an expression fails,
/// the cell is empty.
llvm::Error deriveLate(const Spec &Spec, Table &Table, Tools &With);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_DERIVE_H
