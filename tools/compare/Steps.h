//===- Steps.h - The steps that fill a Comparison ---------------*- C++ -*-===//
//
// Each has a file of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_COMPARE_STEPS_H
#define LOOPREPORT_TOOLS_COMPARE_STEPS_H

#include "tools/compare/Compare.h"

namespace loopreport::compare {

/// Each run's name or, where several share one, its directory's.
void labelRuns(std::vector<Contender> &Runs);
void describeBuilds(std::vector<Contender> &Runs);

/// Rows whose cells have only their Index.
std::vector<Row> matchLoops(llvm::ArrayRef<Input> Runs);
/// The same, with InlinedInto.
std::vector<Row> matchFunctions(llvm::ArrayRef<Input> Runs);

std::vector<Change> changesOf(const report::Loop &From, const report::Loop &To);

/// Fills that run's Causes and Unexplained.
void explain(Comparison &Comparison, size_t Run);

std::vector<std::string> warningsOf(const Comparison &Comparison);

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_STEPS_H
