//===- Dataset.h - Putting a run's input where it runs ----------*- C++ -*-===//
//
// Nothing that exists is ever replaced or removed.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_DATASET_H
#define LOOPREPORT_TOOLS_LAUNCH_DATASET_H

#include "tools/config/Invocation.h"

namespace loopreport::launch {

/// Leaves out Profile and ./loopreport-data/, should they lie in the dataset.
llvm::Error stage(const config::Staging &Dataset, llvm::StringRef Profile);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_DATASET_H
