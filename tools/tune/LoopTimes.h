//===- LoopTimes.h - Reading loops' times from profiles ---------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_LOOPTIMES_H
#define LOOPREPORT_TOOLS_TUNE_LOOPTIMES_H

#include "tools/report/Report.h"
#include "tools/tune/Trial.h"

namespace loopreport::tune {

/// Whether some copy of the loop is fully unrolled. The time of that copy goes
/// to the loop around it.
bool isPartlyUnrolled(const report::Loop &Loop);

/// The loop's time in its busiest thread, with its inner loops and callees. It
/// is absent if the build has no such loop, or if it has fully unrolled a copy
/// of the loop and the untouched build had not. For a nest it is the sum of
/// that time over the outermost loops in its lines.
Figure secondsIn(const HotLoop &Wanted, const report::Report &Profile);

/// The loops that explain the difference in time, as `compare` finds them.
std::vector<LoopChange> loopChanges(const report::Report &Before,
                                    const report::Report &After);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_LOOPTIMES_H
