//===- Events.h - Which of PAPI's events a launch counts --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_EVENTS_H
#define LOOPREPORT_TOOLS_SWEEP_EVENTS_H

#include "tools/sweep/Spec.h"
#include "tools/sweep/Tools.h"

namespace loopreport::sweep {

/// The events that count here, in sets that the hardware can count at once.
/// There is at least one set, which may be empty. Warns once of the others.
std::vector<Words> groupEvents(llvm::ArrayRef<std::string> Names, Tools &With);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_EVENTS_H
