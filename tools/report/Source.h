//===- Source.h - The source lines of loops ---------------------*- C++ -*-===//
//
// Lines come only from a file that is the one that was compiled: by its
// checksum or, where the compiler recorded none, by being older than the
// binary. Failing that, they come from the copy in a SourceCache.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_SOURCE_H
#define LOOPREPORT_TOOLS_REPORT_SOURCE_H

#include "tools/report/SourceCache.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

#include <mutex>

namespace loopreport::report {

class Sources {
public:
  explicit Sources(const Report &Report, std::optional<SourceCache> Cache = {})
      : Stamps(Report.Files), Cache(std::move(Cache)) {}

  /// Adds to the cache those of \p Paths that can be trusted.
  void keep(const std::set<llvm::StringRef> &Paths);

  /// Empty if the file cannot be trusted. Line 1 is the first.
  llvm::ArrayRef<llvm::StringRef> lines(llvm::StringRef File);

  /// Those lines in one piece; empty unless the file itself still has them.
  llvm::StringRef contents(llvm::StringRef File);

  /// As lines(), but also empty if the file has no checksum and was moved or
  /// copied since the build, as a backup is when it is put back.
  llvm::ArrayRef<llvm::StringRef> certainLines(llvm::StringRef File);

  /// A loop's lines and so many around them, or the reason why it has none.
  SourceExcerpt excerpt(const Loop &Loop, uint32_t Context = 0);

private:
  struct Text {
    std::unique_ptr<llvm::MemoryBuffer> Bytes;
    llvm::SmallVector<llvm::StringRef, 0> Lines;
    /// Follows the file's name; empty if Lines can be trusted.
    std::string Problem;
    bool Certain = false;
    bool Cached = false;
  };

  const Text &read(llvm::StringRef File);
  static Text readOriginal(llvm::StringRef File, const SourceStamp &Stamp);
  SourceStamp stampOf(llvm::StringRef File) const;

  const std::map<std::string, SourceStamp> &Stamps;
  std::optional<SourceCache> Cache;
  llvm::StringMap<Text> Files;
  /// Loops are diagnosed on several threads.
  std::mutex Reading;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_SOURCE_H
