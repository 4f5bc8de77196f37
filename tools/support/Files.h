//===- Files.h - Writing files, and reading back JSON -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_FILES_H
#define LOOPREPORT_TOOLS_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace loopreport {

/// A directory that is removed with all that it holds.
class Scratch {
public:
  /// Among the system's temporary files.
  static llvm::Expected<Scratch> create();
  explicit Scratch(std::string Path) : Path(std::move(Path)) {}
  Scratch(Scratch &&Other) noexcept : Path(std::exchange(Other.Path, "")) {}
  ~Scratch();

  const std::string &path() const { return Path; }

private:
  std::string Path;
};

/// For a file in a directory of our own.
llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Bytes);

/// In order; none if it cannot be read.
std::vector<std::string> namesIn(const llvm::Twine &Folder);

/// Refuses what would overflow the stack of LLVM's parser.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Bytes that are not UTF-8 are spelled out.
llvm::json::Value jsonText(llvm::StringRef Bytes);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_FILES_H
