//===- Search.h - From a build command to measured advice -------*- C++ -*-===//
//
// Many trials get a few runs each. The best of each group is then measured
// afresh, since whatever chose it was partly luck. Those that hold up are
// measured once more, in one build.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_SEARCH_H
#define LOOPREPORT_TOOLS_TUNE_SEARCH_H

#include "tools/tune/Request.h"

namespace loopreport::tune {

/// Leaves the untouched build in place, whatever happens.
llvm::Expected<TuneResult> search(const Request &Asked, Context &Ctx);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_SEARCH_H
