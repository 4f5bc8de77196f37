//===- Units.h - What a unit says of its metric -----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_BENCH_UNITS_H
#define LOOPREPORT_TOOLS_BENCH_UNITS_H

#include "llvm/ADT/StringRef.h"

namespace loopreport::bench {

/// "ms", "cycles", "ns/op" or "seconds per token"; but not "ns/day".
bool isTimeUnit(llvm::StringRef Unit);
/// "bytes" or "MiB"; but not "MB/s".
bool isSizeUnit(llvm::StringRef Unit);

/// Whether the unit is a time or a size, for which lower is known to be better.
inline bool isCostUnit(llvm::StringRef Unit) {
  return isTimeUnit(Unit) || isSizeUnit(Unit);
}

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_UNITS_H
