//===- ArrayTable.h - A traced loop's arrays, by name -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_ARRAYTABLE_H
#define LOOPREPORT_TOOLS_DIAGNOSE_ARRAYTABLE_H

#include "tools/diagnose/RuleContext.h"

namespace loopreport::diagnose {

/// The arrays of \p C's trace, the heaviest traffic first. Those with one name
/// are joined. Spills, constants and accesses that hardly run are left out,
/// unless they stall.
std::vector<report::TracedArray> nameArrays(const RuleContext &C);

/// The site with most of the array's fills, or else of its accesses.
const report::TracedSite &mainSite(const report::TracedArray &Array);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_ARRAYTABLE_H
