//===- Configuration.h - Reading what a sweep varies ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_CONFIGURATION_H
#define LOOPREPORT_TOOLS_SWEEP_CONFIGURATION_H

#include "tools/config/Section.h"
#include "tools/sweep/Spec.h"

namespace loopreport::sweep {

Placed readPlaced(config::Section &From, llvm::StringRef Key);

/// A kernel's `configuration`.
void readConfiguration(config::Section &From, bool IsAsm,
                       Configuration &Configuration);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_CONFIGURATION_H
