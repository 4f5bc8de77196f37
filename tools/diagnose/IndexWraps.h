//===- IndexWraps.h - Unsigned indices that might wrap ----------*- C++ -*-===//
//
// With `unsigned first, i`, the sum in `a[first + i]` wraps at 2^32, so the
// compiler cannot take the elements to be consecutive. Clang mostly tests for
// that at run time, and GCC gives up.
//
// The machine code shows the narrow arithmetic, and the source that it is
// unsigned.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_INDEXWRAPS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_INDEXWRAPS_H

#include "tools/diagnose/Advice.h"

namespace loopreport::diagnose {

class RuleContext;

/// The variables to widen; empty if no index is shown to be able to wrap.
std::vector<std::string> findWrappingIndices(const RuleContext &C);

/// "declare `i` as `size_t`", for Obstacles::WrappingIndices.
Advice wideningAdvice(const RuleContext &C);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_INDEXWRAPS_H
