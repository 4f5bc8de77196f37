//===- LockedFolder.h - A folder that its process locks ---------*- C++ -*-===//
//
// Its process holds a lock on a file in it. The kernel drops the lock however
// the process ends, so a later run can tell a dead folder from one in use.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_LOCKEDFOLDER_H
#define LOOPREPORT_TOOLS_BENCH_LOCKEDFOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorOr.h"

#include <string>

namespace loopreport::bench {

class LockedFolder {
public:
  /// Makes PARENT/PREFIX and a number, and Parent too if it must.
  static llvm::ErrorOr<LockedFolder>
  create(llvm::StringRef Parent, llvm::StringRef Prefix, unsigned Permissions);
  /// Removes this user's folders of that kind whose process has died. Returns
  /// how many are left.
  static size_t removeAbandoned(llvm::StringRef Parent, llvm::StringRef Prefix);

  LockedFolder(LockedFolder &&Other) noexcept;
  ~LockedFolder() { remove(); }

  /// Absolute.
  const std::string &path() const { return Path; }
  /// Removes it with all that it holds, unless it was kept.
  void remove();
  /// Renames it to an ordinary folder. Fails if Destination holds anything.
  std::error_code keepAs(const std::string &Destination);

private:
  LockedFolder(std::string Path, int Lock)
      : Path(std::move(Path)), Lock(Lock) {}

  std::string Path;
  /// A descriptor; -1 once there is nothing to remove.
  int Lock;
};

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_LOCKEDFOLDER_H
