//===- Owners.h - Whose code a module or function is ------------*- C++ -*-===//
//
// Libraries are told by their file names, since most are shipped stripped.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_OWNERS_H
#define LOOPREPORT_TOOLS_BINARY_OWNERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace loopreport::binary {

enum class Category : uint8_t { User, Libm, Libc, OpenMP, MPI, Other };

/// For a library that the system or the compiler brings. Its loops are not
/// analysed, and count as their caller's.
std::optional<Category> systemLibrary(llvm::StringRef Path);

/// The same for a function of such a library that was linked into the program.
std::optional<Category> systemFunction(llvm::StringRef Symbol,
                                       bool HasSourceLine);

/// Whether Path is where the system's packages go.
bool isInstalled(llvm::StringRef Path);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_OWNERS_H
