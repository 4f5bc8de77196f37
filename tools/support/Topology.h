//===- Topology.h - This machine's cores and caches -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_TOPOLOGY_H
#define LOOPREPORT_TOOLS_SUPPORT_TOPOLOGY_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace loopreport {

/// One level of data cache. Its lines are of format::CacheLineBytes.
struct CacheLevel {
  uint64_t Bytes = 0;
  /// How many CPUs share one cache of this level.
  uint64_t Sharers = 1;
  unsigned Ways = 8;
};

/// L1 first; empty if the kernel does not list them.
std::vector<CacheLevel> cachesOf(unsigned Cpu);
inline constexpr char NoCacheSizes[] =
    "/sys/devices/system/cpu does not give the sizes of the caches; is /sys "
    "mounted?";

/// \p Cpus, less those that are further hardware threads of one core.
std::vector<unsigned> oneForEachCore(llvm::ArrayRef<unsigned> Cpus);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_TOPOLOGY_H
