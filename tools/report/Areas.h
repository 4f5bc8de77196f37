//===- Areas.h - The code that a run's config names -------------*- C++ -*-===//
//
// For its custom categories, and its included and excluded areas.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_AREAS_H
#define LOOPREPORT_TOOLS_REPORT_AREAS_H

#include "tools/profile/RunRecord.h"
#include "tools/report/Report.h"

namespace loopreport::report {

bool holds(const profile::Area &Named, const Function &Function);
bool holds(const profile::Area &Named, const Loop &Loop);

/// Drops the indices into From's lists that the config's areas and coverage
/// threshold leave out.
void hideLoops(std::vector<uint32_t> &Loops, const Report &From,
               const profile::RunRecord &Record);
void hideFunctions(std::vector<uint32_t> &Functions, const Report &From,
                   const profile::RunRecord &Record);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_AREAS_H
