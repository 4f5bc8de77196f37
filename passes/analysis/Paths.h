//===- Paths.h - How many ways lead through a loop's body -------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_PATHS_H
#define LOOPREPORT_PASSES_ANALYSIS_PATHS_H

#include "llvm/Analysis/LoopInfo.h"

#include <cstdint>

namespace loopreport {

/// The largest count; it is exact in a JSON reader's double.
inline constexpr uint64_t MostPaths = uint64_t{1} << 53;

/// The acyclic paths from the header of \p L back to it, an inner loop counting
/// as one node. Saturates at MostPaths.
uint64_t countPaths(llvm::Loop &L, const llvm::LoopInfo &LI);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_ANALYSIS_PATHS_H
