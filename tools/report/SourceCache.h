//===- SourceCache.h - Source files as they were compiled -------*- C++ -*-===//
//
// Copies of hot source files, so that a profile still has its source after an
// edit. They are in a folder of the user's cache that nobody else can read, and
// never in a binary or a profile, which get passed on.
//
// A copy goes by the checksum that the compiler recorded. GCC records none, so
// there it goes by the file's path and the time of the build.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_SOURCECACHE_H
#define LOOPREPORT_TOOLS_REPORT_SOURCECACHE_H

#include "tools/report/Report.h"

#include "llvm/Support/MemoryBuffer.h"

namespace loopreport::report {

/// A cache that cannot be read or written is empty. That is no error.
class SourceCache {
public:
  /// Absent if the user has no home, or has turned it off.
  static std::optional<SourceCache> ofUser();

  /// Null if it has no copy.
  std::unique_ptr<llvm::MemoryBuffer> find(llvm::StringRef File,
                                           const SourceStamp &Stamp) const;

  /// \p Bytes must be those that were compiled.
  void add(llvm::StringRef File, const SourceStamp &Stamp,
           llvm::StringRef Bytes) const;

  /// Removes the copies that were added longest ago, until the rest fit.
  void trim() const;

private:
  SourceCache(std::string Folder, uint64_t MostBytes)
      : Folder(std::move(Folder)), MostBytes(MostBytes) {}

  std::string pathOf(llvm::StringRef File, const SourceStamp &Stamp) const;
  bool isPrivate() const;

  std::string Folder;
  uint64_t MostBytes;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_SOURCECACHE_H
