//===- Patch.h - Pragmas as a diff ------------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_PATCH_H
#define LOOPREPORT_TOOLS_TUNE_PATCH_H

#include "tools/tune/Trial.h"

namespace loopreport::tune {

/// Text with a pragma before the loop that starts at Where. Absent if there is
/// no place for one: in a macro, or under another that steers the optimizer.
std::optional<std::string> withPragma(llvm::StringRef Text,
                                      const report::Location &Where,
                                      llvm::StringRef Pragma);

/// The recommended pragmas as a unified diff, after some lines that give the
/// flags and what to know. Folder is a temporary one.
llvm::Expected<std::string> patchOf(const TuneResult &Of,
                                    const std::string &Folder);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_PATCH_H
