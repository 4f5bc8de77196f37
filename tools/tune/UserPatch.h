//===- UserPatch.h - A diff from --try-patch as a change --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_USERPATCH_H
#define LOOPREPORT_TOOLS_TUNE_USERPATCH_H

#include "tools/tune/Overlay.h"
#include "tools/tune/Request.h"

namespace loopreport::tune {

/// The part of a unified diff that is for one file.
struct FileDiff {
  /// As the `---` and `+++` lines give them.
  std::string OldName;
  std::string NewName;
  /// From the first `@@` line on.
  std::string Hunks;
};

/// Text may be from `git diff` or `diff -u`, and may have prose around it.
llvm::Expected<std::vector<FileDiff>> splitDiff(llvm::StringRef Text);

/// Applies the diff to copies of its files. The change has one replacement for
/// each file, from its first changed line to its last. It is an error if the
/// diff does not apply, or if the build does not compile one of the files.
llvm::Expected<Change> changeFrom(const UserPatch &Patch,
                                  const CompilationLog &Log, Context &Ctx);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_USERPATCH_H
