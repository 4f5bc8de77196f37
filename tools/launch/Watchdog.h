//===- Watchdog.h - Ending commands when this process dies ------*- C++ -*-===//
//
// A process that gets SIGKILL cannot end its commands. So a small child sleeps
// on a pipe until this process has gone, and then kills each command that is
// listed in the memory that the two share.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_WATCHDOG_H
#define LOOPREPORT_TOOLS_LAUNCH_WATCHDOG_H

#include <sys/types.h>

namespace loopreport::launch {

/// There is at most one at a time. Returns an error number, or 0.
int startWatchdog();
void stopWatchdog();

/// Lists the calling process, if there is a watchdog. A child calls it before
/// exec, so that it never runs unlisted. It allocates nothing.
void watchThisProcess();
/// Takes a command that has ended off the list.
void stopWatching(pid_t Command);

/// Kills Command, its descendants, and all in the sessions that those lead.
void killProcessTree(pid_t Command);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_WATCHDOG_H
