//===- LockedFolder.cpp - A folder that its process locks -----------------===//

#include "tools/bench/LockedFolder.h"

#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

using namespace llvm;

namespace loopreport::bench {
namespace {

/// NFS locks only a file that is open for writing, so not the folder itself.
constexpr const char *LockFile = "/.lock";

int openLock(const std::string &Folder) {
  return open((Folder + LockFile).c_str(),
              O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
}

bool isUnlinked(int File) {
  struct stat Status = {};
  return fstat(File, &Status) != 0 || Status.st_nlink == 0;
}

} // namespace

ErrorOr<LockedFolder> LockedFolder::create(StringRef Parent, StringRef Prefix,
                                           unsigned Permissions) {
  constexpr unsigned MostAttempts = 1000;
  std::string Absolute = absolutePath(Parent);
  std::error_code Code;
  for (unsigned Attempt = 0; Attempt < MostAttempts; ++Attempt) {
    if ((Code = sys::fs::create_directories(Absolute)))
      return Code;
    // LLVM's unique names would take a % in the path for a random digit.
    std::string Path =
        (Absolute + "/" + Prefix + Twine(getpid() + Attempt)).str();
    int Lock = mkdir(Path.c_str(), Permissions) == 0 ? openLock(Path) : -1;
    // Until it is locked, another run may take it for abandoned.
    if (Lock < 0) {
      Code = errnoAsErrorCode();
      if (Code != std::errc::file_exists &&
          Code != std::errc::no_such_file_or_directory)
        return Code;
      continue;
    }
    // Where a file system has no locks, no other run gets one either.
    sys::RetryAfterSignal(-1, flock, Lock, LOCK_EX);
    if (!isUnlinked(Lock))
      return LockedFolder(Path, Lock);
    close(Lock);
    Code = make_error_code(std::errc::no_such_file_or_directory);
  }
  return Code;
}

size_t LockedFolder::removeAbandoned(StringRef Parent, StringRef Prefix) {
  size_t Left = 0;
  for (const std::string &Name : namesIn(Parent)) {
    if (StringRef Number = Name; !Number.consume_front(Prefix) ||
                                 Number.empty() || !all_of(Number, isDigit))
      continue;
    std::string Path = (Parent + "/" + Name).str();
    struct stat Status = {};
    bool IsOurs = lstat(Path.c_str(), &Status) == 0 &&
                  S_ISDIR(Status.st_mode) && Status.st_uid == geteuid();
    int Lock = IsOurs ? openLock(Path) : -1;
    if (Lock >= 0 && flock(Lock, LOCK_EX | LOCK_NB) == 0 && !isUnlinked(Lock)) {
      LockedFolder(Path, Lock).remove();
      continue;
    }
    if (Lock >= 0)
      close(Lock);
    ++Left;
  }
  return Left;
}

LockedFolder::LockedFolder(LockedFolder &&Other) noexcept
    : Path(std::move(Other.Path)), Lock(std::exchange(Other.Lock, -1)) {}

void LockedFolder::remove() {
  if (Lock < 0)
    return;
  std::ignore = sys::fs::remove_directories(Path);
  close(std::exchange(Lock, -1));
  // NFS keeps a removed file in its folder for as long as it is open.
  rmdir(Path.c_str());
}

std::error_code LockedFolder::keepAs(const std::string &Destination) {
  if (std::error_code Code = sys::fs::rename(Path, Destination))
    return Code;
  close(std::exchange(Lock, -1));
  Path = Destination;
  std::ignore = sys::fs::remove(Path + LockFile);
  return {};
}

} // namespace loopreport::bench
