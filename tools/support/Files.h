//===- Files.h - Reading and writing files and folders ----------*- C++ -*-===//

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

std::string absolutePath(const llvm::Twine &Path);

/// The absolute path of the system's folder for temporary files.
std::string temporaryFolder();

/// Empty if the file cannot be read. It may be in /proc or /sys.
std::string contentsOf(const llvm::Twine &Path);

/// False unless both are regular files that can be read.
bool haveEqualBytes(const llvm::Twine &First, const llvm::Twine &Second);

/// For a file in a directory of our own.
llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Bytes);

/// The names of a folder's entries, sorted. If it cannot be read there are
/// none, and Failure gets the cause.
std::vector<std::string> namesIn(const llvm::Twine &Folder,
                                 std::error_code *Failure = nullptr);

/// Refuses what would overflow the stack of LLVM's parser.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Bytes that are not UTF-8 are spelled out.
llvm::json::Value jsonText(llvm::StringRef Bytes);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_FILES_H
