//===- CacheFolder.h - The user's own cache ---------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_CACHEFOLDER_H
#define LOOPREPORT_TOOLS_SUPPORT_CACHEFOLDER_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace loopreport {

/// Empty if the user has no home.
inline std::string cacheFolder() {
  llvm::SmallString<256> Cache;
  return llvm::sys::path::cache_directory(Cache) ? (Cache + "/loopreport").str()
                                                 : "";
}

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_CACHEFOLDER_H
