//===- Preflight.h - What this machine lacks for a sweep --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_PREFLIGHT_H
#define LOOPREPORT_TOOLS_SWEEP_PREFLIGHT_H

#include "tools/sweep/Points.h"

namespace loopreport::sweep {

/// A line for each missing compiler, file, CPU or program, with the `--set`
/// that does without it. Warns of what will work, but not as written.
Words findMissing(const ParameterSpace &Space, Tools &With);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_PREFLIGHT_H
