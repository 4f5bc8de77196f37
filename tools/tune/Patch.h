//===- Patch.h - Pragmas as a diff ------------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_PATCH_H
#define LOOPREPORT_TOOLS_TUNE_PATCH_H

#include "tools/tune/Trial.h"

namespace loopreport::tune {

/// Returns the source file Text with Pragma inserted before the loop at Where.
/// Absent if the loop is in or right after a macro, or already has a pragma
/// that steers the optimizer.
std::optional<std::string> withPragma(llvm::StringRef Text,
                                      const report::Location &Where,
                                      llvm::StringRef Pragma);

/// The recommended pragmas as a unified diff, after lines that give the
/// speed-up, the flags and the assumptions. Folder is for temporary files.
llvm::Expected<std::string> patchOf(const TuneResult &TuneResult,
                                    const std::string &Folder);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_PATCH_H
