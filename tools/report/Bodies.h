//===- Bodies.h - Functions whose time is in no loop ------------*- C++ -*-===//
//
// Such a function is described as a loop that runs once for each call, so that
// the same model, rules and views serve it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_BODIES_H
#define LOOPREPORT_TOOLS_REPORT_BODIES_H

#include "tools/report/Loops.h"

namespace loopreport::report {

/// Sets Function::Body in \p Whole, and stamps the files that those name.
void addBodies(Report &Whole, llvm::ArrayRef<binary::Binary> Binaries,
               const Measurements &From);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_BODIES_H
