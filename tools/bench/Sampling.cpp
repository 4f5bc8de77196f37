//===- Sampling.cpp - How many launches a benchmark gets ------------------===//

#include "tools/bench/Sampling.h"

#include "tools/stats/Ranks.h"
#include "tools/stats/Spread.h"

using namespace llvm;

namespace loopreport::bench {

uint64_t samplesNeeded(size_t Tests, size_t Others) {
  uint64_t Count = 1;
  while (Count <= MaxSamples &&
         stats::smallestPValue(Count, Others ? Others : Count) * Tests >=
             FamilyAlpha)
    ++Count;
  return Count;
}

std::optional<double> medianErrorPct(ArrayRef<double> Samples) {
  std::optional<stats::Interval> Bounds = stats::medianInterval(Samples, 0.05);
  if (!Bounds)
    return std::nullopt;
  return 50 * (Bounds->High - Bounds->Low) / stats::median(Samples);
}

uint64_t leastSamples(const Settings &Settings, uint64_t Needed) {
  constexpr uint64_t Spare = 4;
  return std::clamp(Needed + Spare, Settings.LeastSamples,
                    Settings.MostSamples);
}

} // namespace loopreport::bench
