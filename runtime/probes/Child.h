//===- Child.h - Timing variants where they do no harm ----------*- C++ -*-===//
//
// The variants run in a copy of the process that no fork handler, signal or
// wait() of the program hears of. Its shared mappings are read-only, so that
// all that it writes dies with it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_PROBES_CHILD_H
#define LOOPREPORT_RUNTIME_PROBES_CHILD_H

#include "runtime/ProbeFormat.h"

namespace loopreport::rt::probes {

/// Waits for the child, and fills Result's outcome and cycles. Signals must be
/// blocked.
void timeVariants(const format::ReplaySite &Site, const void *Entries,
                  format::ReplayRecord &Result);

} // namespace loopreport::rt::probes

#endif // LOOPREPORT_RUNTIME_PROBES_CHILD_H
