//===- Commands.h - The subcommands of loopreport ---------------*- C++ -*-===//
//
// Each takes the words that follow its name, and has a file of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CLI_COMMANDS_H
#define LOOPREPORT_TOOLS_CLI_COMMANDS_H

#include "tools/support/Strings.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace loopreport::cli {

using Arguments = llvm::ArrayRef<std::string>;

/// How far a word may be from a command or option to be taken for a slip.
inline constexpr unsigned MostTypos = 2;

/// `loopreport static`.
llvm::Error analyse(Arguments Words);
llvm::Error calibrate(Arguments Words);
llvm::Error clean(Arguments Words);
/// `loopreport compare`.
llvm::Error compareRuns(Arguments Words);
llvm::Error counters(Arguments Words);
llvm::Error doctor(Arguments Words);
llvm::Error flags(Arguments Words);
llvm::Error report(Arguments Words);
llvm::Error run(Arguments Words);
/// `loopreport bench`.
llvm::Error runBench(Arguments Words);
/// `loopreport sweep`.
llvm::Error runSweep(Arguments Words);
/// `loopreport tune`.
llvm::Error runTune(Arguments Words);

/// Ends the program with a status, in silence. Any other error is printed and
/// ends it with 2.
struct ExitStatus : llvm::ErrorInfo<ExitStatus> {
  explicit ExitStatus(int Status) : Status(Status) {}
  void log(llvm::raw_ostream &Out) const override { Out << Status; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  int Status;
  static inline char ID;
};

/// The absolute path of a file in the installation's lib/loopreport/.
llvm::Expected<std::string> findInstalled(llvm::StringRef Name);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_COMMANDS_H
