//===- Sampling.h - How many launches a benchmark gets ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_BENCH_SAMPLING_H
#define LOOPREPORT_TOOLS_BENCH_SAMPLING_H

#include "tools/bench/Suite.h"

namespace loopreport::bench {

/// The chance that an unchanged suite gets any verdict but `same`.
inline constexpr double FamilyAlpha = 0.05;

/// The fewest samples with which a lone change among so many Tests can be
/// significant, against Others, or against as many if that is 0. It is over
/// MaxSamples if none will do.
uint64_t samplesNeeded(size_t Tests, size_t Others = 0);

/// Whether the median's 95% interval is within that much of it.
bool isTight(llvm::ArrayRef<double> Samples, double PrecisionPct);

/// What a benchmark gets at least: a few more than are needed, so that one
/// stray sample does not hide a change.
uint64_t leastSamples(const Settings &How, uint64_t Needed);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_SAMPLING_H
