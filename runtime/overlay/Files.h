//===- Files.h - The library's own use of files -----------------*- C++ -*-===//
//
// These bypass the wrappers in Overlay.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_OVERLAY_FILES_H
#define LOOPREPORT_RUNTIME_OVERLAY_FILES_H

#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace loopreport::overlay {

inline int openDirectly(const char *Path, int Flags, mode_t Mode = 0600) {
  return syscall(SYS_openat, AT_FDCWD, Path, Flags | O_CLOEXEC, Mode);
}

/// All zero if there is no such file.
inline struct stat statusOf(const char *Path) {
  struct stat Status = {};
  if (fstatat(AT_FDCWD, Path, &Status, 0))
    return {};
  return Status;
}

inline bool isSameFile(const struct stat &A, const struct stat &B) {
  return A.st_mode && A.st_dev == B.st_dev && A.st_ino == B.st_ino;
}

inline bool writeAll(int File, const char *Bytes, size_t Size) {
  while (Size) {
    ssize_t Written = write(File, Bytes, Size);
    if (Written < 0 && errno == EINTR)
      continue;
    if (Written <= 0)
      return false;
    Bytes += Written;
    Size -= Written;
  }
  return true;
}

/// The bytes of a regular file.
class MappedFile {
public:
  explicit MappedFile(int File) { map(File); }
  explicit MappedFile(const char *Path) {
    if (int File = openDirectly(Path, O_RDONLY | O_NONBLOCK); File >= 0) {
      map(File);
      close(File);
    }
  }
  MappedFile(const MappedFile &) = delete;
  MappedFile &operator=(const MappedFile &) = delete;
  ~MappedFile() {
    if (Size)
      munmap(const_cast<char *>(Bytes), Size);
  }

  /// Null if the file could not be read.
  const char *Bytes = nullptr;
  size_t Size = 0;

private:
  void map(int File) {
    struct stat Status;
    if (fstat(File, &Status) || !S_ISREG(Status.st_mode))
      return;
    if (!Status.st_size) {
      // A file in /proc has contents, but no size.
      char First = 0;
      Bytes = pread(File, &First, 1, 0) ? nullptr : "";
      return;
    }
    void *Mapped =
        mmap(nullptr, Status.st_size, PROT_READ, MAP_PRIVATE, File, 0);
    if (Mapped == MAP_FAILED)
      return;
    Bytes = static_cast<const char *>(Mapped);
    Size = Status.st_size;
  }
};

} // namespace loopreport::overlay

#endif // LOOPREPORT_RUNTIME_OVERLAY_FILES_H
