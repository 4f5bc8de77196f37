//===- FunctionLoops.h - The loops of each function -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_FUNCTIONLOOPS_H
#define LOOPREPORT_TOOLS_REPORT_FUNCTIONLOOPS_H

#include "tools/report/Report.h"

namespace loopreport::report {

/// For each of Report::Functions, the loops that are written in it or were
/// inlined into it, as indices into Report::Loops.
std::vector<std::set<uint32_t>> loopsOfFunctions(const Report &Result);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_FUNCTIONLOOPS_H
