//===- Patch.h - Pragmas and edits as a diff --------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_PATCH_H
#define LOOPREPORT_TOOLS_TUNE_PATCH_H

#include "tools/tune/Edits.h"

namespace loopreport::tune {

/// A unified diff for `patch -p1`, in the nearest folder that holds the working
/// directory and the files. Folder is for temporary files.
llvm::Expected<std::string> diffOf(llvm::ArrayRef<Replacement> Edits,
                                   const std::string &Folder);

/// The recommended pragmas and edits as one diff, after lines that give the
/// speed-up, the flags and the assumptions.
llvm::Expected<std::string> patchOf(const TuneResult &TuneResult,
                                    const std::string &Folder);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_PATCH_H
