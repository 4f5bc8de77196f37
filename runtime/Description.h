//===- Description.h - What a process is and where it runs ------*- C++ -*-===//
//
// The chunks that a process's file has one of: host, command, CPU and rank.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_DESCRIPTION_H
#define LOOPREPORT_RUNTIME_DESCRIPTION_H

namespace loopreport::rt {

/// Follows `storage::create` and any `storage::reallocate`.
bool describeProcess();

/// Measures the core's clock again and keeps the higher rate, since a core may
/// still be speeding up when a program starts.
void updateCoreClock();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_DESCRIPTION_H
