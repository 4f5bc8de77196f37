//===- Request.h - What the user asked tune to do ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_REQUEST_H
#define LOOPREPORT_TOOLS_TUNE_REQUEST_H

#include "tools/launch/Pool.h"
#include "tools/launch/Progress.h"
#include "tools/support/Redaction.h"
#include "tools/tune/Outputs.h"

namespace loopreport::tune {

/// A diff that the user gave with --try-patch.
struct UserPatch {
  std::string Path;
  std::string Text;
};

struct Request {
  /// The shell command that builds, with `{flags}` and perhaps `{cc}` in it.
  std::string Build;
  /// The values of `{cc}`. The first makes the untouched build.
  Words Compilers;
  /// The command to time.
  Words Command;
  double BudgetSeconds = 0;
  /// How many of the hottest loops get trials.
  size_t MostLoops = 0;
  /// The flags of each trial that the user added with --try.
  Words Extra;
  std::vector<UserPatch> Patches;

  Tolerance Allowed;
  /// Files that hold results, besides those that are found.
  Words Results;
  /// A shell command whose exit status replaces the comparison of results.
  std::string Check;

  /// The installation's lib/loopreport.
  std::string Library;
};

/// What the parts of one tune share.
struct Context {
  launch::Pool &Jobs;
  launch::Progress &Screen;
  /// A temporary folder, for logs and copies of builds.
  std::string Folder;
  /// Collects the macros that the builds define, so that views can hide them.
  Redactor &Secrets;
};

/// Puts Value for each `{Name}`. Where the shell would split a word such as
/// `CFLAGS={flags}` at Value's spaces, it adds quotes.
std::string fillIn(llvm::StringRef Command, llvm::StringRef Name,
                   llvm::StringRef Value);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_REQUEST_H
