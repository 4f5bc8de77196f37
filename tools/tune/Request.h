//===- Request.h - What the user asked tune to do ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_REQUEST_H
#define LOOPREPORT_TOOLS_TUNE_REQUEST_H

#include "tools/launch/Pool.h"
#include "tools/launch/Progress.h"
#include "tools/support/Redaction.h"
#include "tools/tune/Outputs.h"

namespace loopreport::tune {

struct Request {
  /// For the shell, with `{flags}` and perhaps `{cc}`.
  std::string Build;
  /// For `{cc}`. The first makes the untouched build.
  Words Compilers;
  Words Command;
  double BudgetSeconds = 0;
  size_t MostLoops = 0;
  /// More whole-program trials, each some flags.
  Words Extra;

  Tolerance Allowed;
  /// Files that hold results, besides those that are found.
  Words Results;
  /// For the shell. It takes the place of all that.
  std::string Check;

  /// The installation's lib/loopreport.
  std::string Library;
};

struct Context {
  launch::Pool &Jobs;
  launch::Progress &Screen;
  /// A temporary one.
  std::string Folder;
  /// Learns the macros that the builds are seen to define.
  Redactor &Secrets;
};

/// Puts Value for each `{Name}`. Where the shell would split a word such as
/// `CFLAGS={flags}` at Value's spaces, it adds quotes.
std::string fillIn(llvm::StringRef Command, llvm::StringRef Name,
                   llvm::StringRef Value);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_REQUEST_H
