//===- Experiments.h - Timing the traced stretch ----------------*- C++ -*-===//
//
// The sandbox runs the stretch that was traced once more, untranslated and at
// full speed. That gives the time of a known amount of work, even in a build
// that counts nothing. Where the trace suggests a cause that can be taken away,
// the stretch is timed without it too: with subnormal numbers flushed to zero,
// with huge pages, or with all threads on one CPU, where they cannot contend.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_EXPERIMENTS_H
#define LOOPREPORT_TOOLS_EXPLAIN_EXPERIMENTS_H

#include "tools/explain/Tracer.h"

namespace loopreport::explain {

/// Fills in the replay times and samples of \p Result, which \p Copy made.
/// Experiments that find no time before the deadline are left out.
void runExperiments(const std::string &SandboxProgram, const Snapshot &Paused,
                    std::unique_ptr<Sandbox> Copy, uint64_t DeadlineNs,
                    Trace &Result);

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_EXPERIMENTS_H
