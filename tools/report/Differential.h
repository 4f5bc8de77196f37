//===- Differential.h - What limits a loop, by its variants -----*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_DIFFERENTIAL_H
#define LOOPREPORT_TOOLS_REPORT_DIFFERENTIAL_H

#include "tools/profile/Probes.h"
#include "tools/report/Report.h"

namespace loopreport::report {

/// Judges one or more replays of a loop, whose other figures must be filled
/// already.
Differential judgeReplays(llvm::ArrayRef<const profile::ProbedReplay *> Records,
                          const Loop &Loop, const Run &Ran);

/// Fills By, Cause, Speedup and Verdict from the cycles.
void classify(Differential &Timed, const facts::Strides &Streams);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_DIFFERENTIAL_H
