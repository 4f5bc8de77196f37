//===- Drift.h - How much saved runs differ by chance -----------*- C++ -*-===//
//
// From the steps between one run's median and the next one's, in logarithms. A
// step may be a real change, so a large one is left out.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_DRIFT_H
#define LOOPREPORT_TOOLS_BENCH_DRIFT_H

#include "tools/bench/Baselines.h"

#include "llvm/ADT/StringMap.h"

namespace loopreport::bench {

/// The standard deviation of such a step, by result: its own, or the suite's
/// typical one if that is more. 0 without two runs on that kind of CPU.
llvm::StringMap<double> driftOf(const Baseline &Of);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_DRIFT_H
