//===- TracedArrays.h - Which accesses walk one array -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_TRACEDARRAYS_H
#define LOOPREPORT_TOOLS_REPORT_TRACEDARRAYS_H

#include "tools/report/Loop.h"

namespace loopreport::report {

/// The version of \p Traced that holds \p Place; null for a callee's.
const Version *versionOf(const TracedPlace &Place, const Loop &Traced);
/// The stream of that version's machine code; null if it is in none.
const machine::Stream *streamOf(const TracedSite &Site, const Loop &Traced);

/// Joins the copies of an unrolled access, its forms in other versions, and
/// neighbours such as `a[i - 1]` and `a[i + 1]`. A row and a column of one
/// matrix stay apart.
std::vector<TracedArray> groupIntoArrays(std::vector<TracedSite> Sites,
                                         const Loop &Traced,
                                         const ByLevel &CacheBytes);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_TRACEDARRAYS_H
