//===- Viewing.h - Printing reports and comparisons -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CLI_VIEWING_H
#define LOOPREPORT_TOOLS_CLI_VIEWING_H

#include "tools/cli/Choices.h"
#include "tools/pipeline/Study.h"

namespace loopreport::cli {

using Loader = llvm::function_ref<llvm::Expected<pipeline::Study>(
    Arguments Operands, const Choices &Choices)>;

/// Parses Words, loads what they name, and prints its report.
llvm::Error view(const Syntax &Command, Arguments Words, Loader Load);

llvm::Error viewComparison(pipeline::Study &Study, const Choices &Choices,
                           report::Figure NoisePct);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_VIEWING_H
