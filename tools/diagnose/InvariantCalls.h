//===- InvariantCalls.h - Calls whose arguments repeat ----------*- C++ -*-===//
//
// The source shows that a call has no effects and that its arguments do not
// change. The machine code shows that the compiler left it in the loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_INVARIANTCALLS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_INVARIANTCALLS_H

#include "tools/diagnose/RuleContext.h"

namespace loopreport::diagnose {

/// The call of the source that \p Call was compiled from; null if unclear.
const dependence::Invocation *invocationOf(const RuleContext &C,
                                           const machine::Call &Call);

/// Whether every call of that function could be moved out of the loop.
bool isAlwaysInvariant(const RuleContext &C, llvm::StringRef Callee);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_INVARIANTCALLS_H
