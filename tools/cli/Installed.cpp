//===- Installed.cpp - The files that come with loopreport ----------------===//
//
// They are found from the program's own path, so the tree can be moved.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Commands.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::cli {

Expected<std::string> findInstalled(StringRef Name) {
  SmallString<256> Path(sys::fs::getMainExecutable("loopreport", nullptr));
  sys::path::remove_filename(Path);
  sys::path::append(Path, LOOPREPORT_LIB_FROM_BIN, Name);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  if (!sys::fs::exists(Path))
    return createStringError(Path + " is missing; keep bin/ and lib/ of the "
                                    "installation together, or install again");
  if (Path.find(':') != StringRef::npos)
    return createStringError("programs could not find the runtime in " +
                             sys::path::parent_path(Path) +
                             ", as ':' separates library paths; install "
                             "loopreport under a path without one");
  return Path.str().str();
}

} // namespace loopreport::cli
