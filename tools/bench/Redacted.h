//===- Redacted.h - An assessment that can be passed on ---------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_BENCH_REDACTED_H
#define LOOPREPORT_TOOLS_BENCH_REDACTED_H

#include "tools/bench/Assessment.h"

namespace loopreport::bench {

/// Hides the values that any of the runs gave to variables and macros, other
/// than performance settings. The names in the suite stay as they are.
Assessment redacted(Assessment Judged);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_REDACTED_H
