//===- Bandwidth.h - What this machine's memory gives -----------*- C++ -*-===//
//
// A stream's rate means little without the rate that it could have. That is
// measured while the program is paused, on its CPUs, and only for the levels
// that a trace uses. So a profile needs no calibration.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_BANDWIDTH_H
#define LOOPREPORT_TOOLS_EXPLAIN_BANDWIDTH_H

#include "tools/explain/Tracer.h"

#include <map>

namespace loopreport::explain {

class BandwidthTable {
public:
  /// Fills in the BytesPerSecond of \p Result. \p MayMeasure says whether there
  /// is time and memory to measure on so many bytes.
  void add(Trace &Result, llvm::ArrayRef<unsigned> Cpus,
           llvm::ArrayRef<CacheLevel> Caches,
           llvm::function_ref<bool(uint64_t Bytes)> MayMeasure);

private:
  /// By the number of CPUs, and the bytes that each works on.
  std::map<std::pair<size_t, uint64_t>, uint64_t> Rates;
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_BANDWIDTH_H
