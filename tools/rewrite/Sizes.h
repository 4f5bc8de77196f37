//===- Sizes.h - The sizes for which a proof holds --------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_SIZES_H
#define LOOPREPORT_TOOLS_REWRITE_SIZES_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

class Model;

/// A C expression in the parameters under which the proof holds; empty if it
/// always does. With \p NeedsAllToRun, it also says that every statement runs.
std::string conditionFor(Model &Sets, const Nest &Changed, bool NeedsAllToRun);
/// A C expression that holds exactly if every statement runs.
std::string whenAllRun(Model &Sets);
/// Whether the original uses that row of an array whenever all statements run.
bool usesRow(Model &Sets, size_t Array, const Polynomial &Row);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_SIZES_H
