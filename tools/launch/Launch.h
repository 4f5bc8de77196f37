//===- Launch.h - Profiling any command -------------------------*- C++ -*-===//
//
// The runtime is preloaded into every process of the command, and they all
// write to one profile.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_LAUNCH_H
#define LOOPREPORT_TOOLS_LAUNCH_LAUNCH_H

#include "tools/launch/Process.h"

#include <optional>
#include <vector>

namespace loopreport::launch {

struct Request {
  std::vector<std::string> Command;
  /// The absolute path of libloopreport_rt.so.
  std::string Runtime;
  /// Must be empty or not exist. If not given, it is a new directory under
  /// ./loopreport-data/.
  std::string Directory;
  std::string Name;
  /// These two replace LOOPREPORT_COUNTERS and LOOPREPORT_FREQUENCY.
  std::optional<std::string> Counters;
  std::optional<uint32_t> Frequency;
  /// More places to look for separate debug files.
  std::vector<std::string> DebugDirs;
};

struct Outcome {
  Ending Ended;
  /// Empty if the command left no profile; Problems then says why.
  std::string Directory;
  std::vector<std::string> Problems;
};

/// Fails only if the command did not run. It then leaves nothing behind.
llvm::Expected<Outcome> profileCommand(const Request &Asked);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_LAUNCH_H
