//===- Launch.h - Profiling any command -------------------------*- C++ -*-===//
//
// The runtime is preloaded into every process of the command, and they all
// write to one profile.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_LAUNCH_H
#define LOOPREPORT_TOOLS_LAUNCH_LAUNCH_H

#include "tools/config/Config.h"
#include "tools/launch/Environment.h"

#include <functional>
#include <optional>
#include <vector>

namespace loopreport::launch {

struct Request {
  /// May be empty if there is a Config.
  std::vector<std::string> Command;
  std::optional<config::Config> Config;
  /// The absolute path of libloopreport_rt.so.
  std::string Runtime;
  /// Must be empty or not exist. If not given, it is a new directory under
  /// ./loopreport-data/.
  std::string Directory;
  /// Whether Directory is instead that of the batch job that this is part of.
  bool Joins = false;
  std::string Name;
  /// These two replace LOOPREPORT_COUNTERS and LOOPREPORT_FREQUENCY.
  std::optional<std::string> Counters;
  std::optional<uint32_t> Frequency;
  /// More places to look for separate debug files.
  std::vector<std::string> DebugDirs;
  /// See config::Surroundings.
  bool Repeated = false;
  bool Varied = false;
  /// Takes each line that the user should see before the command starts.
  std::function<void(llvm::StringRef)> Tell = [](llvm::StringRef) {};
  /// Takes what went wrong after the command had started. It may be given
  /// success.
  std::function<void(llvm::Error)> Warn = llvm::consumeError;
};

struct Profiled {
  Ending Ended;
  /// Empty if the command left no profile; Request::Warn was told why.
  std::string Directory;
  /// Whether a batch job has yet to write to Directory.
  bool Pending = false;
};

/// Fails only if the command did not run. It then leaves nothing behind.
///
/// In a rank of a job, the command takes this process's place, so that the
/// launcher deals with it alone.
llvm::Expected<Profiled> profileCommand(const Request &Request);

/// Fails if the request's config has a fault. Changes no file.
llvm::Error check(const Request &Request);

/// Request::Directory, or a new one.
llvm::Expected<ProfileDirectory> makeDirectory(const Request &Request);

/// Absent unless a launcher started this process to run one rank of the
/// command.
std::optional<Rank> rankFor(const Request &Request);

/// `loopreport report DIRECTORY`
std::string reportCommand(llvm::StringRef Directory);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_LAUNCH_H
