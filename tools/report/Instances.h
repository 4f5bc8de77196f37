//===- Instances.h - Merging what a loop's entries were like ----*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_INSTANCES_H
#define LOOPREPORT_TOOLS_REPORT_INSTANCES_H

#include "tools/profile/Probes.h"
#include "tools/report/Loop.h"

namespace loopreport::report {

/// Merges all the records of a loop, whose other figures must be filled
/// already. Null if they hold no entry.
std::shared_ptr<const Instances>
mergeInstances(llvm::ArrayRef<const profile::ProbedInstances *> Records,
               const Loop &Loop);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_INSTANCES_H
