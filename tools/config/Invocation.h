//===- Invocation.h - From a config to a command ----------------*- C++ -*-===//
//
// The command is MPI_COMMAND PINNING_COMMAND RUN_COMMAND, unless a batch script
// puts those together. Making a plan changes no file.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_INVOCATION_H
#define LOOPREPORT_TOOLS_CONFIG_INVOCATION_H

#include "tools/config/Config.h"

namespace loopreport::config {

/// What a config cannot know.
struct Surroundings {
  /// Replaces `binary` and `run_command`, unless it is empty.
  std::vector<std::string> Command;
  /// Absolute, as are the paths of a Invocation.
  std::string Profile;
  /// The words that start a rank of a batch job.
  std::vector<std::string> Joiner;
  /// Whether the run is one of several repeats, and of several variants.
  bool Repeated = false;
  bool Varied = false;
};

/// A file or a directory's entries, to be put in a directory.
struct Staging {
  std::string Source;
  std::string Directory;
  bool Copies = false;
};

struct Invocation {
  /// What to start: the program, or the command that submits Script.
  std::vector<std::string> Command;
  profile::RunRecord Record;
  std::optional<Staging> Dataset;
  /// The batch script with its placeholders filled; empty if there is none.
  std::string Script;
  /// The keys that have no effect on this run.
  std::vector<std::string> Unused;
};

/// Within the profile.
inline constexpr llvm::StringLiteral ScriptFile = "batch-script";
inline constexpr llvm::StringLiteral DatasetDirectory = "dataset";

llvm::Expected<Invocation> plan(const Config &Given,
                                const Surroundings &Around);

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_INVOCATION_H
