//===- CacheEntry.h - What one compilation used and made --------*- C++ -*-===//
//
// The compile cache lets a trial skip the compilations that its edit cannot
// affect. It has one file for each command of the untouched build, named by
// Command::Key. The file is a list of records, the inputs first:
//
//     Lookup  gen/util.h     there was no such file
//     Read    src/util.h     the hash of its contents
//     Loaded  /usr/bin/cc1   the hash of its inode, size and time
//     Output  util.d         its bytes
//     MainOutput             the bytes of the file that -o names
//     Stream                 what it printed on one descriptor
//
// Store.h writes entries, and Serve.h uses them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_OVERLAY_CACHEENTRY_H
#define LOOPREPORT_RUNTIME_OVERLAY_CACHEENTRY_H

#include "runtime/overlay/Files.h"

#include <cstdint>
#include <cstring>

namespace loopreport::overlay {

/// 64-bit FNV-1a.
struct Hash {
  uint64_t Value = 0xcbf29ce484222325;

  Hash &add(const void *Bytes, size_t Size) {
    for (size_t Index = 0; Index < Size; ++Index)
      Value = (Value ^ static_cast<const unsigned char *>(Bytes)[Index]) *
              0x100000001b3;
    return *this;
  }
  Hash &add(const char *Text) { return add(Text, strlen(Text) + 1); }
};

enum class RecordKind : uint8_t {
  Lookup,
  Read,
  Loaded,
  Output,
  MainOutput,
  Stream
};

struct Record {
  RecordKind Kind;
  const char *Path = "";
  /// For an input, its fingerprint. For a stream, its descriptor.
  uint64_t Value = 0;
  const char *Bytes = "";
  size_t Size = 0;

  bool isInput() const { return Kind < RecordKind::Output; }
};

/// What must stay the same of an input. A file that is Read and cannot be has
/// none, which is given as Unreadable.
uint64_t fingerprintOf(RecordKind Kind, const char *Path);
inline constexpr uint64_t Unreadable = UINT64_MAX;

/// Whether the bytes are a precompiled header or a module of Clang's.
bool isClangAst(const MappedFile &File);

bool writeRecord(int File, const Record &Written);

class RecordReader {
public:
  explicit RecordReader(const MappedFile &File)
      : At(File.Bytes), Left(File.Size) {}

  /// False at the end.
  bool next(Record &Read);

private:
  const char *At;
  size_t Left;
};

} // namespace loopreport::overlay

#endif // LOOPREPORT_RUNTIME_OVERLAY_CACHEENTRY_H
