//===- Redaction.h - Keeping values out of what is passed on ----*- C++ -*-===//
//
// Pages, Markdown and SARIF are mailed and posted. They name the variables and
// macros of a build or run, and hold only the values of performance settings:
//
//   TOKEN=abc OMP_NUM_THREADS=4 make CFLAGS="-O2 -DKEY='x y'"
//   TOKEN=[hidden] OMP_NUM_THREADS=4 make CFLAGS="-O2 -DKEY='[hidden]'"
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_REDACTION_H
#define LOOPREPORT_TOOLS_SUPPORT_REDACTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace loopreport {

/// What stands in the place of a value.
inline constexpr llvm::StringLiteral HiddenValue = "[hidden]";

/// Whether Name is an environment variable that is known to tune a run, such as
/// OMP_NUM_THREADS.
bool isPerformanceVariable(llvm::StringRef Name);

/// The names and values that -D options and assignments in Text give, other
/// than known settings. Text is a shell command or a compiler's recorded flags.
std::vector<std::pair<std::string, std::string>>
definitionsIn(llvm::StringRef Text);

/// Hides the value in each -D option and assignment. It also hides the values
/// that it was told of wherever they stand, as in a program's output, unless
/// they are under 4 characters long.
class Redactor {
public:
  /// Tells it of the values of those that are no performance variables.
  void addVariables(const std::map<std::string, std::string> &Variables);
  /// Tells it of the values of definitionsIn(Text).
  void addDefinitions(llvm::StringRef Text);
  /// Leaves the definitions of Name as they are, as for a sweep's parameter.
  void allow(llvm::StringRef Name) { AllowedNames.emplace(Name); }

  /// Text is a shell command, flags, a message or a command's output.
  std::string redact(llvm::StringRef Text) const;
  /// For a command that is split into words already.
  std::vector<std::string> redactWords(llvm::ArrayRef<std::string> Words) const;
  /// Keeps every name, and the values of performance variables.
  std::map<std::string, std::string>
  redactVariables(std::map<std::string, std::string> Variables) const;

private:
  void addValue(llvm::StringRef Value);

  std::set<std::string> Values;
  std::set<std::string> AllowedNames;
};

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_REDACTION_H
