//===- Bandwidth.cpp - What this machine's memory gives -------------------===//

#include "tools/explain/Bandwidth.h"

#include "runtime/ProbeFormat.h"
#include "tools/roofline/Measure.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::explain {
namespace {

/// A level is measured if it gives a line in this many instructions.
constexpr uint64_t InstructionsPerFill = 2000;
/// DRAM is measured on this many times the last cache.
constexpr uint64_t BeyondCaches = 3;
/// Sizes in L3 are rounded up to this part of it, so that few are measured.
constexpr uint64_t PartsOfL3 = 4;

} // namespace

void BandwidthTable::add(Trace &Result, ArrayRef<unsigned> Cpus,
                         ArrayRef<CacheLevel> Caches,
                         function_ref<bool(uint64_t Bytes)> MayMeasure) {
  std::array<uint64_t, MemoryLevels> Fills = {};
  uint64_t NewLines = 0;
  for (const TracedAccess &Access : Result.Accesses) {
    for (auto [Sum, Count] : zip(Fills, Access.Fills))
      Sum += Count;
    NewLines += Access.ColdFills;
  }
  // These may be from DRAM too, unless the trace met them again.
  if (NewLines > Fills[2] + Fills[Dram] &&
      NewLines * CacheLineBytes > Caches[1].Bytes)
    Fills[Dram] += NewLines;
  auto ShareOf = [&](const CacheLevel &Cache) {
    return Cache.Bytes / std::min<uint64_t>(Cpus.size(), Cache.Sharers);
  };
  uint64_t LastShare = ShareOf(Caches.take_front(Dram).back());
  std::array<uint64_t, MemoryLevels> Bytes = {0, ShareOf(Caches[1]) / 2, 0,
                                              BeyondCaches * LastShare};
  if (Caches.size() > 2)
    Bytes[2] = std::min(
        alignTo((NewLines * CacheLineBytes / Result.Header.Threads) + 1,
                LastShare / PartsOfL3),
        LastShare);
  // Data that overflows L3 says nothing of how much of it is free.
  if (Bytes[2] == LastShare && Fills[Dram] > Fills[2])
    Bytes[2] /= PartsOfL3;

  for (unsigned Level = Dram; Level > 0; --Level) {
    uint64_t Through = std::accumulate(&Fills[Level], Fills.end(), uint64_t{0});
    if (!Bytes[Level] || Through * InstructionsPerFill < Result.Executions)
      continue;
    uint64_t &Rate = Rates[{Cpus.size(), Bytes[Level]}];
    if (Rate == 0 && MayMeasure(Cpus.size() * Bytes[Level]))
      Rate = roofline::measureBandwidth(Cpus, Bytes[Level]);
    Result.Header.BytesPerSecond[Level] = Rate;
  }
}

} // namespace loopreport::explain
