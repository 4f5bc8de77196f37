//===- KeepSources.h - Filling the cache of sources -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_PIPELINE_KEEPSOURCES_H
#define LOOPREPORT_TOOLS_PIPELINE_KEEPSOURCES_H

#include "tools/report/Source.h"

namespace loopreport::pipeline {

/// Keeps the files of the loops that were sampled.
void keepSources(const report::Report &Result, report::Sources &Text);

/// Keeps the files of the sampled code of a profile or a series, without
/// analysing it. One that cannot be read has none.
void keepSources(llvm::StringRef Directory);

} // namespace loopreport::pipeline

#endif // LOOPREPORT_TOOLS_PIPELINE_KEEPSOURCES_H
