//===- Sampling.h - How many launches a benchmark gets ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_BENCH_SAMPLING_H
#define LOOPREPORT_TOOLS_BENCH_SAMPLING_H

#include "tools/bench/Suite.h"

namespace loopreport::bench {

/// The family-wise error rate: the probability that any result of an unchanged
/// suite is called regressed or improved.
inline constexpr double FamilyAlpha = 0.05;

/// The fewest samples with which one change can be significant, after
/// correcting for Tests comparisons. The other side has Others samples, or an
/// equal number if Others is 0. The result exceeds MaxSamples if no number is
/// enough.
uint64_t samplesNeeded(size_t Tests, size_t Others = 0);

/// Half of the median's 95% interval, over the median. Absent if there are too
/// few samples.
std::optional<double> medianErrorPct(llvm::ArrayRef<double> Samples);

/// The minimum number of samples for a benchmark. It is a few more than Needed,
/// so that one outlier does not hide a change.
uint64_t leastSamples(const Settings &Settings, uint64_t Needed);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_SAMPLING_H
