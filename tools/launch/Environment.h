//===- Environment.h - The variables of a run -------------------*- C++ -*-===//
//
// Reads the variables that launchers give to this process, and sets those that
// make every process of a command, on any node, load the runtime.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_ENVIRONMENT_H
#define LOOPREPORT_TOOLS_LAUNCH_ENVIRONMENT_H

#include "tools/launch/Directory.h"
#include "tools/launch/Process.h"

#include <optional>

namespace loopreport::launch {

/// In the profile.
inline constexpr llvm::StringLiteral OpenMpiOptionsFile = "open-mpi.conf";

/// This process's place among the ranks of a job.
struct Rank {
  uint32_t Number = 0;
  /// A hash of the job's size and, if it is Named, of its name.
  std::string Job;
  bool Named = false;
};

/// Absent unless a launcher started this process as one of two or more.
std::optional<Rank> ownRank();

/// The variables of this process that affect performance.
Variables performanceVariables();

/// Adds the absolute path Runtime to the libraries that Set, or else this
/// process's environment, preloads.
void preload(llvm::StringRef Runtime, Variables &Set);

/// Makes the launchers in Command pass Set, and the runtime's variables, to
/// ranks on other nodes.
llvm::Error forward(Variables &Set, llvm::ArrayRef<std::string> Command,
                    ProfileDirectory &Directory);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_ENVIRONMENT_H
