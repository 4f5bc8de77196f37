//===- Process.h - Running a command to its end -----------------*- C++ -*-===//
//
// The command gets this process's descriptors, signal mask and ignored signals,
// as if the user's shell had started it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_LAUNCH_PROCESS_H
#define LOOPREPORT_TOOLS_LAUNCH_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace loopreport::launch {

/// Variables to set on top of this process's environment.
using Variables = std::map<std::string, std::string>;

struct Ending {
  /// As a shell gives it: 128 + Signal for a command that was killed.
  int Status = 0;
  /// 0 if it exited.
  int Signal = 0;
  /// Whether this process was told to stop meanwhile, as by Ctrl-C.
  bool Interrupted = false;
};

/// The command never started.
class StartError : public llvm::ErrorInfo<StartError, llvm::StringError> {
public:
  using ErrorInfo::ErrorInfo;

  /// As a shell gives it: 127 if there is no such program, and otherwise 126.
  int status() const;

  static char ID;
};

/// The file that a command's first word stands for; empty if there is none.
std::string findProgram(llvm::StringRef Word);

/// Signals that would end this process go to the command while it runs. No
/// other thread may be running. An empty Directory is the current one.
llvm::Expected<Ending> execute(llvm::ArrayRef<std::string> Command,
                               const Variables &Set,
                               const std::string &Directory = "");

/// Runs the command in place of this process. Returns only if that fails.
llvm::Error replaceWith(llvm::ArrayRef<std::string> Command,
                        const Variables &Set, const std::string &Directory);

} // namespace loopreport::launch

#endif // LOOPREPORT_TOOLS_LAUNCH_PROCESS_H
