//===- LibraryCalls.h - What to do at a line that calls a library -*- C++
//-*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_LIBRARYCALLS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_LIBRARYCALLS_H

#include "tools/report/Caller.h"

namespace loopreport::diagnose {

/// Empty unless it is a call whose usual remedies are known.
llvm::StringRef adviceFor(const report::LibraryCall &Call);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_LIBRARYCALLS_H
