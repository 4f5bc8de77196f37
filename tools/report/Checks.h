//===- Checks.h - Whether the run can be trusted ----------------*- C++ -*-===//
//
// A check that the data cannot decide is left out, not passed.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_CHECKS_H
#define LOOPREPORT_TOOLS_REPORT_CHECKS_H

#include "tools/report/Loops.h"

namespace loopreport::report {

/// Above this share of unsampled time, times are too low to divide counts by.
inline constexpr double MostUnsampledPct = 10;

std::vector<Check> runChecks(const Report &Result, const Measurements &From);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_CHECKS_H
