//===- Series.h - Profiling a command several times -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_SERIES_H
#define LOOPREPORT_TOOLS_LAUNCH_SERIES_H

#include "tools/launch/Launch.h"

namespace loopreport::launch {

/// Profiles each variant of the request's config Repeats times, in rounds, and
/// stops at the first run that fails. One run alone makes a plain profile.
llvm::Expected<Profiled> profileSeries(const Request &Asked, uint64_t Repeats);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_SERIES_H
