//===- ReadAccess.h - Who may read a file and its copy ----------*- C++ -*-===//
//
// To read a file, one needs its read permission and the search permission of
// every folder above it. What those allow is rounded down to everyone, one
// group, or nobody else, which a copy's mode can say. An access control list
// may deny what the mode grants, so it counts as nobody else.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_READACCESS_H
#define LOOPREPORT_RUNTIME_SUPPORT_READACCESS_H

#include "runtime/support/System.h"
#include "runtime/support/Text.h"

#include <cerrno>
#include <initializer_list>
#include <span>

namespace loopreport::rt {

class ReadAccess {
public:
  static ReadAccess everyone() { return {}; }

  /// Who may read the open file or folder Original. Its path is put in Buffer.
  static ReadAccess of(long Original, std::span<char> Buffer) {
    ReadAccess Readers;
    Text<40> Link;
    (Link << "/proc/self/fd/").number(Original);
    long Size = sys(SYS_readlinkat, AT_FDCWD, Link.data(), Buffer.data(),
                    Buffer.size());
    if (Size <= 0 || static_cast<size_t>(Size) == Buffer.size() ||
        Buffer[0] != '/')
      Readers.Shared = 0;
    Readers.narrow(Link.data(), S_IRGRP | S_IROTH);
    while (Readers.Shared != 0 && --Size >= 0)
      if (Buffer[Size] == '/') {
        Buffer[Size + 1] = 0;
        Readers.narrow(Buffer.data(), S_IXGRP | S_IXOTH);
      }
    return Readers;
  }

  bool isEveryone() const { return Shared == (S_IRWXG | S_IRWXO); }

  /// Creates the file Path for writing, with as much of Mode as these readers
  /// and the umask allow. Returns a descriptor or a negated error number.
  long create(const char *Path, mode_t Mode) const {
    auto Open = [&](mode_t Allowed) {
      return sys(SYS_openat, AT_FDCWD, Path,
                 O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, Mode & Allowed);
    };
    long Copy = Open(S_IRWXU | Shared);
    if (Copy < 0 || Shared != S_IRWXG)
      return Copy;
    // Its folder decides its group, and may give it an access control list.
    struct stat Status = {};
    if (sys(SYS_fstat, Copy, &Status) == 0 && Status.st_gid == Group &&
        !hasAcl(Path))
      return Copy;
    // Whoever has opened it since keeps an empty file.
    sys(SYS_close, Copy);
    sys(SYS_unlinkat, AT_FDCWD, Path, 0);
    return Open(S_IRWXU);
  }

private:
  static bool hasAcl(const char *Path) {
    for (const char *Name : {"system.posix_acl_access", "system.nfs4_acl"})
      if (long Size = sys(SYS_getxattr, Path, Name, nullptr, 0);
          Size != -ENODATA && Size != -EOPNOTSUPP)
        return true;
    return false;
  }

  /// Keeps those to whom Path grants a permission, whose bits for the group and
  /// for others are Needed.
  void narrow(const char *Path, mode_t Needed) {
    struct stat Status = {};
    // A deleted file's path no longer says who could reach it.
    if (sys(SYS_newfstatat, AT_FDCWD, Path, &Status, 0) != 0 ||
        Status.st_nlink == 0 || !(Status.st_mode & Needed & S_IRWXG) ||
        hasAcl(Path)) {
      Shared = 0;
    } else if (!(Status.st_mode & Needed & S_IRWXO)) {
      Shared &= isEveryone() || Group == Status.st_gid ? S_IRWXG : 0;
      Group = Status.st_gid;
    }
  }

  /// The classes of a mode, besides the owner's, that a copy may have.
  mode_t Shared = S_IRWXG | S_IRWXO;
  /// Whose class that is, if it is the group's alone.
  gid_t Group = 0;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_READACCESS_H
