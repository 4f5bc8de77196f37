//===- Slurm.h - A sweep as a Slurm job array -------------------*- C++ -*-===//
//
// Each task is `loopreport sweep --task DIRECTORY`, and measures its share of
// the points into the sweep's directory, which all nodes must see.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_SLURM_H
#define LOOPREPORT_TOOLS_SWEEP_SLURM_H

#include "tools/sweep/Runner.h"

namespace loopreport::sweep {

/// What a task is to do, besides which share is its own.
struct Order {
  SweepFile File;
  /// Which of the file's kernels.
  size_t Kernel = 0;
  llvm::json::Array FeatureValues;
  bool Profiled = false;
  size_t Tasks = 1;
};

/// Options are the user's, for sbatch.
llvm::Error submitArray(const Order &Order, llvm::StringRef Options,
                        Store &Store, Tools &With);

/// Waits until no task for that directory is in the queue, unless it is
/// interrupted. Returns whether there was one.
llvm::Expected<bool> awaitArray(const ParameterSpace &Space, Store &Store,
                                Tools &With);

/// What the last job's tasks printed besides their progress, each line once.
Words complaintsOfTasks(const Store &Store);

/// For a task.
llvm::Expected<std::pair<Order, Share>> readOrder(llvm::StringRef Directory);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_SLURM_H
