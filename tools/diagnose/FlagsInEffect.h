//===- FlagsInEffect.h - The flags of a loop --------------------*- C++ -*-===//
//
// No finding may advise a flag that is on already.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_FLAGSINEFFECT_H
#define LOOPREPORT_TOOLS_DIAGNOSE_FLAGSINEFFECT_H

#include "tools/diagnose/Rules.h"

namespace loopreport::diagnose {

/// Whether each of \p Flags is known to be on, by itself or through another
/// such as `-ffast-math`.
bool areInEffect(const RuleContext &C, llvm::StringRef Flags);

/// Takes such flags out of the fixes and their words. A fix that has nothing
/// else goes, and so does its gain.
void dropFlagsInEffect(const RuleContext &C, Diagnosis &Found);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_FLAGSINEFFECT_H
