//===- CacheEntry.cpp - What one compilation used and made ----------------===//

#include "runtime/overlay/CacheEntry.h"

namespace loopreport::overlay {
namespace {

/// The path, with its zero byte, and the bytes follow.
struct RecordHeader {
  uint64_t Kind;
  uint64_t Value;
  uint64_t PathSize;
  uint64_t Size;
};

/// It reads the file, since one in /proc cannot be mapped.
uint64_t hashOfContents(const char *Path) {
  int File = openDirectly(Path, O_RDONLY | O_NONBLOCK);
  if (File < 0)
    return Unreadable;
  Hash Contents;
  char Buffer[8192];
  ssize_t Size = 0;
  while ((Size = read(File, Buffer, sizeof(Buffer))) > 0)
    Contents.add(Buffer, Size);
  close(File);
  return Size ? Unreadable : Contents.Value;
}

} // namespace

uint64_t fingerprintOf(RecordKind Kind, const char *Path) {
  struct stat Status = statusOf(Path);
  if (Kind == RecordKind::Lookup)
    return Status.st_mode & S_IFMT;
  if (Kind == RecordKind::Read)
    return S_ISREG(Status.st_mode) ? hashOfContents(Path) : Unreadable;
  return Hash()
      .add(&Status.st_ino, sizeof(Status.st_ino))
      .add(&Status.st_size, sizeof(Status.st_size))
      .add(&Status.st_mtim, sizeof(Status.st_mtim))
      .Value;
}

bool isClangAst(const MappedFile &File) {
  return File.Size >= 4 && !memcmp(File.Bytes, "CPCH", 4);
}

bool writeRecord(int File, const Record &Written) {
  RecordHeader Header = {static_cast<uint64_t>(Written.Kind), Written.Value,
                         strlen(Written.Path) + 1, Written.Size};
  return writeAll(File, reinterpret_cast<const char *>(&Header),
                  sizeof(Header)) &&
         writeAll(File, Written.Path, Header.PathSize) &&
         writeAll(File, Written.Bytes, Written.Size);
}

bool RecordReader::next(Record &Read) {
  RecordHeader Header;
  if (Left < sizeof(Header))
    return false;
  memcpy(&Header, At, sizeof(Header));
  size_t Room = Left - sizeof(Header);
  if (Header.PathSize > Room || Header.Size > Room - Header.PathSize)
    return false;
  const char *Path = At + sizeof(Header);
  Read = {static_cast<RecordKind>(Header.Kind), Path, Header.Value,
          Path + Header.PathSize, Header.Size};
  At = Read.Bytes + Read.Size;
  Left = Room - Header.PathSize - Header.Size;
  return true;
}

} // namespace loopreport::overlay
