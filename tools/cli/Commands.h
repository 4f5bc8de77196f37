//===- Commands.h - The subcommands of loopreport ---------------*- C++ -*-===//
//
// Each takes the words that follow its name, and has a file of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CLI_COMMANDS_H
#define LOOPREPORT_TOOLS_CLI_COMMANDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace loopreport::cli {

using Arguments = llvm::ArrayRef<std::string>;

/// How far a word may be from a command or option to be taken for a slip.
inline constexpr unsigned MostTypos = 2;

llvm::Error flags(Arguments Words);
llvm::Error report(Arguments Words);

/// Prints `loopreport: Message` on standard error.
void complain(llvm::StringRef Message);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_COMMANDS_H
