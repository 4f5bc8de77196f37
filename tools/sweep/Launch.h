//===- Launch.h - The command that measures a point -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_LAUNCH_H
#define LOOPREPORT_TOOLS_SWEEP_LAUNCH_H

#include "tools/sweep/Points.h"

namespace loopreport::sweep {

/// `execution.prefix`, taken apart.
struct Prefix {
  explicit Prefix(const Execution &Settings);

  launch::Variables Set;
  /// Without a taskset, if cpu_affinity overrides it.
  Words Command;
  /// What that taskset was given, in either case; empty if there is none.
  Words TasksetCpus;
};

/// The threads that a point asks for, if it says.
std::optional<uint64_t> threadsOf(const Spec &Spec, const Point &At);

/// The job that launches a point. The caller adds the log, and the harness's
/// result file and events.
launch::Job launchOf(const Spec &Spec, const Point &At,
                     const std::string &Program);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_LAUNCH_H
