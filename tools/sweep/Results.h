//===- Results.h - From launches to the table -------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_RESULTS_H
#define LOOPREPORT_TOOLS_SWEEP_RESULTS_H

#include "tools/sweep/Store.h"

namespace loopreport::sweep {

/// The columns that measuring will add, those of instructions aside.
Words measuredColumns(const Spec &Spec, bool Profiled);

/// The parameters, what was measured, and what derives from that.
llvm::Expected<Table> tabulateResults(const ParameterSpace &Space,
                                      llvm::ArrayRef<Record> Points,
                                      Tools &With);

/// Sorts the points and hides columns, as the file's `output` says.
void arrange(const Output &Output, Table &Results, Tools &With);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_RESULTS_H
