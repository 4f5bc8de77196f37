//===- Stacks.h - Call stacks, with loops as frames -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_STACKS_H
#define LOOPREPORT_TOOLS_REPORT_STACKS_H

#include "tools/report/Report.h"

namespace loopreport::report {

/// The CPU time, in nanoseconds, of each chain of functions and loops. A chain
/// is their names, outermost first.
std::map<std::vector<std::string>, uint64_t> foldStacks(const Report &Result);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_STACKS_H
