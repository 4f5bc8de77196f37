//===- Rules.h - The checks on a run, one function each ---------*- C++ -*-===//
//
// A failed check's message says what to do about it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_CHECKS_RULES_H
#define LOOPREPORT_TOOLS_REPORT_CHECKS_RULES_H

#include "tools/report/Checks.h"

#include "llvm/Support/FormatVariadic.h"

namespace loopreport::report::checks {

struct CheckResult {
  bool Passed = false;
  /// What was found, and what follows it if the check failed.
  std::string Finding;
  std::string Advice;
};

/// Absent if the data cannot decide.
using OptionalResult = std::optional<CheckResult>;
using Rule = OptionalResult(const Report &, const Measurements &);

/// Recording.cpp: whether the profile is whole and well sampled.
Rule complete, ranks, oneBuild, counts, probes, samples, sampleTiming,
    sampleSpacing, unsampled, stacks, lineTables;
/// Events.cpp: whether PAPI counted what was asked for.
Rule hardwareCounters;
/// Compilation.cpp: how the loops that matter were built.
Rule plugin, debugInfo, optimization, targetCpu;
/// Shares.cpp: whether the time is where tuning loops can reach it.
Rule timeInLoops, timeInInnermost, hotLoop, analysedCode, libm, blas;
/// Parallelism.cpp: what the threads did with their cores.
Rule waiting, balance, idleThreads, migration;

inline std::string pct(double Value) { return llvm::formatv("{0:f1}%", Value); }

/// Whether there are enough samples to draw a conclusion from shares of time.
inline bool hasShares(const Report &R) { return R.Totals.Samples >= 20; }

inline bool hasLoopShares(const Report &R) {
  return hasShares(R) && R.Totals.Loops && !R.Loops.empty();
}

} // namespace loopreport::report::checks

#endif // LOOPREPORT_TOOLS_REPORT_CHECKS_RULES_H
