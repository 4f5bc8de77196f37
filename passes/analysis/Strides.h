//===- Strides.h - How a loop steps through memory --------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_STRIDES_H
#define LOOPREPORT_PASSES_ANALYSIS_STRIDES_H

#include "passes/analysis/Analyses.h"
#include "passes/analysis/Work.h"
#include "passes/facts/Stream.h"

namespace loopreport {

using IRStream =
    facts::BasicStream<const llvm::Instruction *, const llvm::Loop *>;

/// Classifies the streams of \p L's own loads and stores, not those of inner
/// loops. Accesses that move together within a step or a cache line of each
/// other, such as `a[i - 1]` and `a[i + 1]`, are one stream.
std::vector<IRStream> classifyStreams(const llvm::Loop &L, Analyses &A,
                                      const WorkAnalysis &Works);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_ANALYSIS_STRIDES_H
