//===- Traces.h - Giving each loop its part of the traces -------*- C++ -*-===//
//
// A traced instruction belongs to the loop whose code holds it. One in a
// function with no loop is divided among the loops that call that function, as
// the function's samples are.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_TRACES_H
#define LOOPREPORT_TOOLS_REPORT_TRACES_H

#include "tools/report/Loops.h"

namespace loopreport::report {

/// Sets Loop::Traced where the traces saw enough. \p Loops are in the order of
/// the inventory's rows.
void attachTraces(llvm::MutableArrayRef<Loop> Loops, const Measurements &From,
                  llvm::ArrayRef<binary::Binary> Binaries);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_TRACES_H
