//===- DebugFile.h - Debug information kept in another file -----*- C++ -*-===//
//
// Looks where GDB does, on this machine only.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_DEBUGFILE_H
#define LOOPREPORT_TOOLS_PROFILE_DEBUGFILE_H

#include "tools/profile/Profile.h"

#include "llvm/ADT/ArrayRef.h"

namespace loopreport::profile {

/// The separate debug file of a module that was loaded from OriginalPath, and
/// of which ElfPath is a readable copy. With ROOT for each of ExtraDirs and
/// then /usr/lib/debug, DIR for the module's directory and LINK for the name in
/// its .gnu_debuglink, it is the first of these whose build ID or CRC matches:
///
///   ROOT/.build-id/ab/cdef.debug
///   DIR/LINK, DIR/.debug/LINK, ROOT/DIR/LINK, ROOT/LINK
std::optional<std::string> findDebugFile(llvm::StringRef ElfPath,
                                         llvm::StringRef OriginalPath,
                                         llvm::ArrayRef<std::string> ExtraDirs);

/// Copies into a profile the debug files of its modules that have no debug
/// information of their own, except those under /usr/lib/debug. The error
/// lists each that could not be copied.
llvm::Error storeDebugFiles(const Profile &Profile,
                            llvm::ArrayRef<std::string> ExtraDirs);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_DEBUGFILE_H
