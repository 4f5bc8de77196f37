//===- Sweep.h - From a sweep file to its results ---------------*- C++ -*-===//
//
// The way into this library.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_SWEEP_H
#define LOOPREPORT_TOOLS_SWEEP_SWEEP_H

#include "tools/sweep/Store.h"

namespace loopreport::sweep {

struct Choices {
  /// Whether an unfinished sweep of the same file and sources goes on.
  bool Resumes = true;
  /// The number of tasks in a Slurm job array; 0 to measure here.
  size_t Tasks = 0;
  std::string SbatchOptions;
};

/// One for each kernel, with the columns that need no measurement. It runs
/// nothing but the file's expressions.
llvm::Expected<std::vector<ParameterSpace>> plan(const SweepFile &File,
                                                 Tools &With);

/// Fails with a list of all that this machine lacks for those kernels.
llvm::Error checkMachine(llvm::ArrayRef<ParameterSpace> Spaces, Tools &With);

struct SweepResult {
  Table Results;
  bool Finished = false;
  /// Null if nothing was to be built. Until the results are stored at its
  /// resultsPath(), the sweep would resume.
  std::unique_ptr<Store> Kept;
};

llvm::Expected<SweepResult> run(const SweepFile &File, size_t Kernel,
                                const ParameterSpace &Space,
                                const Choices &Choices, Tools &With);

/// One task of a job array. It profiles only if the sweep does.
llvm::Error runTask(llvm::StringRef Directory, Tools With);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_SWEEP_H
