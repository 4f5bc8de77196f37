//===- Examiner.h - The link to the examiner of --explain -------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_STORE_EXAMINER_H
#define LOOPREPORT_RUNTIME_STORE_EXAMINER_H

#include "runtime/ExplainFormat.h"

namespace loopreport::rt {

/// Null unless the run has an examiner on this machine, and `attachToExaminer`
/// has reached it.
format::ExaminerState *examiner();

/// Does nothing unless the run has an examiner that is not reached yet. Another
/// rank may still be starting it, so this may be called again; it gives up
/// after some tries.
void attachToExaminer();

/// How long the examiner has kept the run paused. The profile's wall clocks
/// leave that time out.
uint64_t pausedNs();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_STORE_EXAMINER_H
