//===- Compilers.h - Which compilers can load the plugin --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_COMPILERS_H
#define LOOPREPORT_TOOLS_SUPPORT_COMPILERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace loopreport {

/// The versions of LLVM that this installation has a plugin for.
llvm::ArrayRef<unsigned> pluginMajors();

/// `clang-19`, for the first of those.
std::string preferredClang(llvm::StringRef Driver = "clang");

/// The major version that Text gives for Driver, "clang" or "flang", in the
/// words of its --version.
std::optional<unsigned> majorIn(llvm::StringRef Text, llvm::StringRef Driver);

/// Whether Text names a Clang that has a plugin.
bool namesSuitedClang(llvm::StringRef Text);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_COMPILERS_H
