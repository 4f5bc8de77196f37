//===- Workers.h - The run, thread by thread and rank by rank ---*- C++ -*-===//
//
// A rank is a process, whether or not MPI started it. As with threads, those
// that ran one after another count as one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_WORKERS_H
#define LOOPREPORT_TOOLS_REPORT_WORKERS_H

#include "tools/report/Loops.h"

namespace loopreport::report {

/// Fills Report::Threads and Report::Ranks, and the ByRank of each loop and
/// function.
void describeWorkers(Report &Report, const Measurements &From);

/// Leaves in Profile only the thread or the rank that a report on all of it
/// gives that number. Fails if there is none.
llvm::Error keepThread(profile::Profile &Profile, uint32_t Number);
llvm::Error keepRank(profile::Profile &Profile, uint32_t Number);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_WORKERS_H
