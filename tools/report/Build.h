//===- Build.h - From a profile to a Report ---------------------*- C++ -*-===//
//
// Pure: it opens no file.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_BUILD_H
#define LOOPREPORT_TOOLS_REPORT_BUILD_H

#include "tools/binary/Binary.h"
#include "tools/profile/Profile.h"
#include "tools/report/Report.h"

namespace loopreport::report {

/// Binaries follows the order of Profile.Modules, and was read Settings those
/// settings. A profile without processes gives a report on its binaries alone.
Report build(const profile::Profile &Profile,
             llvm::ArrayRef<binary::Binary> Binaries,
             const binary::Settings &Settings);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_BUILD_H
