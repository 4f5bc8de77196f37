//===- Modules.h - The modules that this process has loaded -----*- C++ -*-===//
//
// Gives each an id, a record in the process's file and a copy in the profile.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_STORE_MODULES_H
#define LOOPREPORT_RUNTIME_STORE_MODULES_H

#include "runtime/store/Image.h"

namespace loopreport::rt {

/// Records the image if it is new. Returns format::NoModule if there is no room
/// to. Takes no lock: threads that race may give one file two ids.
uint32_t moduleId(const Image &Loaded);

/// Records what is loaded now. Takes the loader's lock, so it is not for signal
/// handlers.
void recordLoadedModules();

/// Writes the records that a forked child inherits into its own file.
bool recordInheritedModules();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_STORE_MODULES_H
