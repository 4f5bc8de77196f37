//===- Instances.h - Recording each entry of a loop -------------*- C++ -*-===//
//
// Each thread slot has a record of its own for each site, so an entry costs no
// lock and no system call.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_PROBES_INSTANCES_H
#define LOOPREPORT_RUNTIME_PROBES_INSTANCES_H

namespace loopreport::rt::probes {

/// Has every thread start new records: in a forked child, which must not write
/// where its parent's were, or when what was measured so far is void.
void restartInstances(bool InChild);

} // namespace loopreport::rt::probes

#endif // LOOPREPORT_RUNTIME_PROBES_INSTANCES_H
