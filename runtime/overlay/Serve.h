//===- Serve.h - Taking a compilation from the cache ------------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_OVERLAY_SERVE_H
#define LOOPREPORT_RUNTIME_OVERLAY_SERVE_H

#include "runtime/overlay/Command.h"

namespace loopreport::overlay {

/// If Folder has an entry for the command, and each input is as it was and is
/// neither edited nor hinted, this writes the entry's outputs and exits.
void serve(const Command &Compiling, const char *Folder,
           bool (*IsEdited)(const char *Path));

} // namespace loopreport::overlay

#endif // LOOPREPORT_RUNTIME_OVERLAY_SERVE_H
