//===- Edits.h - Replacing parts of source files ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_EDITS_H
#define LOOPREPORT_TOOLS_TUNE_EDITS_H

#include "tools/tune/Trial.h"

#include "llvm/Support/Error.h"

#include <map>

namespace loopreport::tune {

/// The new text of each edited file, by its real path.
using EditedFiles = std::map<std::string, std::string>;

/// Path without symbolic links, or as it is if there is no such file.
std::string realPath(llvm::StringRef Path);

/// Puts Text for Length bytes at Offset of File, which now holds Source.
Replacement replacing(llvm::StringRef File, llvm::StringRef Source,
                      size_t Offset, size_t Length, std::string Text);

/// Whether the two touch a common line.
bool overlap(const Replacement &A, const Replacement &B);

/// Fails if a file has changed since its edits were made. They must not replace
/// the same bytes.
llvm::Expected<EditedFiles> applyEdits(llvm::ArrayRef<Replacement> Edits);

/// Where a loop or nest is after the edits. Absent for a loop that an edit
/// replaces, and for a nest that an edit reaches out of.
std::optional<HotLoop> movedBy(llvm::ArrayRef<Replacement> Edits,
                               const HotLoop &Loop);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_EDITS_H
