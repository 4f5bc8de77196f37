//===- Viewing.h - What `report` and `static` share -------------*- C++ -*-===//
//
// Their options, and the way from a profile to the output.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CLI_VIEWING_H
#define LOOPREPORT_TOOLS_CLI_VIEWING_H

#include "tools/binary/Binary.h"
#include "tools/cli/Options.h"
#include "tools/profile/Profile.h"

namespace loopreport::cli {

struct Input {
  profile::Profile Profile;
  std::vector<binary::Binary> Binaries;
  /// Those that Binaries were read with.
  binary::Settings With;
};

using Loader = llvm::function_ref<llvm::Expected<Input>(
    std::optional<std::string> Operand, const binary::Settings &Given)>;

/// Parses Words, loads what they name, and prints its report.
llvm::Error view(const Syntax &Command, Arguments Words, Loader Load);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_VIEWING_H
