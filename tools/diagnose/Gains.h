//===- Gains.h - What a finding's fix would save ----------------*- C++ -*-===//
//
// A rule gives either a share of the time that it measured as lost, or the
// model's speed-up of the loop's instructions. The latter applies only to the
// time that the model accounts for, and no change to the instructions takes a
// loop below the time in which memory can feed it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_GAINS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_GAINS_H

#include "tools/diagnose/Rules.h"

namespace loopreport::diagnose {

/// What the model gives all of the loop's work: by its counts, or else by its
/// trace.
report::Figure modelledSeconds(const RuleContext &C);

/// Fills in the speed-ups of \p Finding. \p Part is the share of the loop's
/// time that \p C stands for.
void estimateGain(const RuleContext &C, const Diagnosis &Found, double Part,
                  report::Finding &Finding);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_GAINS_H
