//===- Projections.h - The model beside the measurements --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_PROJECTIONS_H
#define LOOPREPORT_TOOLS_REPORT_PROJECTIONS_H

#include "tools/report/Threads.h"

namespace loopreport::report {

/// Sets MeasuredCycles and ModelledSeconds, where counts and times allow.
void compareWithModel(Loop &Loop, const Run &Ran);

/// How many times faster the loop runs than its chain would allow in the model,
/// because the core starts the next entry before the last has ended; else 1.
double entryOverlap(const Loop &Loop);
/// The speed-up that \p Change gives \p Model, one of the loop's, from the
/// pace that the loop really has.
double speedupOf(machine::Change Change, const machine::Estimate &Model,
                 const Loop &Loop);

/// For each projected speed-up, 1 / (1 - sum of coverage x (1 - 1 / speed-up)).
/// Coverage is of the slowest thread, and leaves out callees.
void project(Summary &Totals, llvm::ArrayRef<Loop> Loops,
             double BusiestSeconds);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_PROJECTIONS_H
