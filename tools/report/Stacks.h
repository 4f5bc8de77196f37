//===- Stacks.h - Call stacks, with loops as frames -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_STACKS_H
#define LOOPREPORT_TOOLS_REPORT_STACKS_H

#include "tools/profile/Profile.h"
#include "tools/report/Report.h"

namespace loopreport::report {

/// Fills To.Stacks. To was built from Profile and Binaries.
void attachStacks(Report &To, const profile::Profile &Profile,
                  llvm::ArrayRef<binary::Binary> Binaries);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_STACKS_H
