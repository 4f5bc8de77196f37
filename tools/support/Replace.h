//===- Replace.h - Writing a file whole or not at all -----------*- C++ -*-===//
//
// The bytes go to a draft beside the file, which is then renamed. LLVM's
// TempFile would take each `%` of the path for a random digit.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_REPLACE_H
#define LOOPREPORT_TOOLS_SUPPORT_REPLACE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <system_error>

namespace loopreport {

/// Creates a draft at the given path, and sets the descriptor. If it fails
/// after that, the draft is removed.
using DraftCreator =
    llvm::function_ref<std::error_code(const std::string &, int &)>;

std::error_code createDraft(const std::string &Draft, int &Descriptor,
                            unsigned Mode);

std::error_code
replaceFile(llvm::StringRef Path, DraftCreator Create,
            llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// The same for bytes that are at hand. The new file gets Mode, less the umask.
std::error_code replaceFile(llvm::StringRef Path, unsigned Mode,
                            llvm::StringRef Bytes);

/// Replaces Copy by the bytes of Original and then Trailer. The copy has as
/// much of Mode as lets nobody read it who cannot read the original.
std::error_code copyConfidentially(llvm::StringRef Original,
                                   llvm::StringRef Copy, unsigned Mode,
                                   llvm::StringRef Trailer = "");

/// Replaces Copy by Original, with its permissions and its group.
std::error_code copyWithPermissions(llvm::StringRef Original,
                                    llvm::StringRef Copy);

/// Whether two files have the same bytes, mode and group, so that a hard link
/// to one may take the place of the other.
bool areInterchangeable(const llvm::Twine &First, const llvm::Twine &Second);

/// Makes Own a hard link to Twin, if they are interchangeable.
bool shareFile(const llvm::Twine &Twin, const std::string &Own);

/// Whether every user may read the file or folder, and reach it.
bool isPublic(llvm::StringRef Path);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_REPLACE_H
