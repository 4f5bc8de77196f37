//===- Runtime.h - The runtime's life in a process --------------*- C++ -*-===//
//
// It starts from its constructor or from the first call into it, starts afresh
// in each forked child, and ends after the last destructor.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_RUNTIME_H
#define LOOPREPORT_RUNTIME_RUNTIME_H

namespace loopreport::rt {

/// Starts the runtime if this is the first call, and returns whether it came
/// up. Signals must be blocked.
bool ensureStarted();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_RUNTIME_H
