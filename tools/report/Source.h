//===- Source.h - The source lines of loops ---------------------*- C++ -*-===//
//
// Lines come only from a file that is the one that was compiled: by its
// checksum or, where the compiler recorded none, by being older than the
// binary.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_SOURCE_H
#define LOOPREPORT_TOOLS_REPORT_SOURCE_H

#include "tools/report/Report.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"

namespace loopreport::report {

class Sources {
public:
  explicit Sources(const Report &Report) : Stamps(Report.Files) {}

  /// Empty if the file cannot be trusted. Line 1 is the first.
  llvm::ArrayRef<llvm::StringRef> lines(llvm::StringRef File);

  /// Those lines in one piece.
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
  };

  const Text &read(llvm::StringRef File);

  const std::map<std::string, SourceStamp> &Stamps;
  llvm::StringMap<Text> Files;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_SOURCE_H
