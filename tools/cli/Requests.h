//===- Requests.h - The flags that name loops of a profile ------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CLI_REQUESTS_H
#define LOOPREPORT_TOOLS_CLI_REQUESTS_H

#include "tools/cli/Options.h"

namespace loopreport::cli {

void addRequestOptions(po::options_description &Options);

/// Clang's options for the probes and hints that were asked for.
llvm::Expected<std::vector<std::string>>
requestFlags(const po::variables_map &Values);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_REQUESTS_H
