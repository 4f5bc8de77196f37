//===- Probes.h - What an opt-in build's probes recorded --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_PROFILE_PROBES_H
#define LOOPREPORT_TOOLS_PROFILE_PROBES_H

#include "passes/facts/Facts.h"
#include "runtime/ProbeFormat.h"

namespace loopreport::profile {

struct ProbedInstances {
  facts::Probe Facts;
  format::InstancesRecord Record;
  /// One for each of Facts.Streams.
  std::vector<format::StreamRecord> Streams;
};

struct ProbedReplay {
  facts::Probe Facts;
  format::ReplayRecord Record;
};

struct Probes {
  /// Each takes the payload of a chunk, and returns whether it is valid.
  bool addInstances(llvm::StringRef Chunk);
  bool addReplay(llvm::StringRef Chunk);

  std::vector<ProbedInstances> Instances;
  std::vector<ProbedReplay> Replays;
};

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_PROBES_H
