//===- Warning.h - The runtime's one line on stderr -------------*- C++ -*-===//
//
// Reads, for example:
//
//   loopreport: cannot create /data/run: Permission denied; not profiling
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_WARNING_H
#define LOOPREPORT_RUNTIME_SUPPORT_WARNING_H

namespace loopreport::rt {

/// Notes which file stderr is, so that no warning goes to a file that the
/// program opens under its number later.
void prepareWarnings();

/// Prints the first failure of the process and its forked children, and no
/// other. Error is a negated error number, or 0. Signals must be blocked.
void warnOnce(const char *Problem, const char *Subject, long Error,
              const char *Consequence);

/// The same for a mistake in the settings, which does not use up that line.
void warn(const char *Problem, const char *Subject, long Error,
          const char *Consequence);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_WARNING_H
