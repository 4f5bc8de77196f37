//===- Replay.h - Recording stretches of a loop to replay -------*- C++ -*-===//
//
// One entry would be replayed from the cache that its first run filled. So a
// thread records what consecutive entries start with, and the child runs them
// all. How long the program will run is unknown, so each stretch starts eight
// times as far in as the one before, and the last one stands.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_PROBES_REPLAY_H
#define LOOPREPORT_RUNTIME_PROBES_REPLAY_H

namespace loopreport::rt::probes {

/// A forked child starts its own stretches and records.
void restartReplaysInChild();

} // namespace loopreport::rt::probes

#endif // LOOPREPORT_RUNTIME_PROBES_REPLAY_H
