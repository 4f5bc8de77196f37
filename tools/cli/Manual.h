//===- Manual.h - A command's part of the manual page -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CLI_MANUAL_H
#define LOOPREPORT_TOOLS_CLI_MANUAL_H

#include "tools/cli/Options.h"

namespace loopreport::cli {

/// What its --help says, as a section in roff.
void printRoff(llvm::raw_ostream &Out, const Syntax &Command,
               const po::options_description &Options);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_MANUAL_H
